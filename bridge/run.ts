// Reports one of Pi's runs to the plugin, from its start until Pi is idle
// again, and carries out the answers. Its hooks exist only for that long.

import type { AssistantMessage, ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { AgentEndEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { asWritingCall, describeCall, hiddenUsage } from "./calls.ts";
import { compaction, FreshContext } from "./fresh.ts";
import { workerMessage } from "./messages.ts";
import { type Call, type Launch, type Orders, textOf } from "./wire.ts";

export interface Reporter {
	/** Never rejects: a failure comes back as orders. */
	report(method: string, params: object, signal?: AbortSignal): Promise<Orders>;
	obey(orders: Orders): void;
	userSpoke(): void;
	/** Makes the goal tool active again, if another extension has taken it away. */
	keepTool(): void;
	/** Whether the plugin wants the context's size after each reply. Pi rebuilds the whole context to find it. */
	mayEmptyContext(): boolean;
	/** Whether the plugin wants to hear of a reply's tool calls before they run. */
	reportsTools(): boolean;
}

export class Run {
	readonly launched: boolean;
	/** The plugin's answer to run/start. */
	readonly started: Promise<Orders>;
	/** Its answer to run/settled. */
	readonly settled: Promise<Orders>;
	readonly context: FreshContext;
	#reporter: Reporter;
	#ctx: ExtensionContext;
	#unsubscribe: (() => void)[];
	#pendingCalls = new Map<string, ToolCall>();
	#calls: Call[] = [];
	#queued: string[] = [];
	/** Nothing has been spent since the plugin last allowed a request. */
	#mayRequest: boolean;
	/** The worker has ended its turn, and neither the user nor the plugin has asked it to go on. */
	#hasEnded = false;
	#isAbortedByPlugin = false;

	constructor(pi: ExtensionAPI, ctx: ExtensionContext, reporter: Reporter, launch: Launch | undefined) {
		const started = Promise.withResolvers<Orders>();
		const settled = Promise.withResolvers<Orders>();
		this.launched = launch !== undefined;
		this.started = started.promise;
		this.settled = settled.promise;
		this.#reporter = reporter;
		this.#ctx = ctx;
		this.context = new FreshContext(pi, ctx);
		this.#mayRequest = this.launched;
		if (launch?.fresh) this.context.beginWith(launch, launch.fresh);
		// turn_end is left to FreshContext, because any handler of it makes Pi rebuild the whole context each turn.
		this.#unsubscribe = [
			pi.on("message_end", ({ message }) => {
				if (message.role === "assistant") return this.#replied(message);
				if (message.role === "user") this.#dequeue(textOf(message.content));
				return message.role === "toolResult" ? this.#toolEnded(message) : undefined;
			}),
			pi.on("turn_start", async () => {
				const prolonged = this.#hasEnded && this.#queued.length === 0;
				this.#hasEnded = false;
				if (!this.#mayRequest) await this.#gate(prolonged);
			}),
			pi.on("session_before_compact", async () => {
				const { abort } = await this.#gate();
				this.#mayRequest = false;
				// Pi compacts even in a run that has been aborted.
				return { cancel: abort || this.context.isDue || ctx.signal?.aborted };
			}),
			pi.on("input", ({ source, text }) => {
				if (source === "extension") return;
				this.#queued.push(text);
				reporter.userSpoke();
			}),
			pi.on("agent_end", (event) => this.#ended(event)),
			pi.on("agent_before_settle", async ({ entries }) => {
				const { message, fresh, ...orders } = await reporter.report("run/next", {});
				reporter.obey(orders);
				if (!message) return undefined;
				this.#hasEnded = false;
				const round = { type: "custom_message" as const, ...workerMessage(message) };
				return { entries: [...entries, ...(fresh ? [compaction(fresh)] : []), round], continue: true };
			}),
			pi.on("agent_settled", async ({ aborted }) => {
				this.close();
				started.resolve({ refusal: "The run ended before the goal could be stored." });
				// The outcome is left to whoever waits for the run, because only they know whether to show it.
				const { outcome, ...orders } = await reporter.report("run/settled", { aborted });
				reporter.obey(orders);
				settled.resolve({ outcome });
			}),
		];
		if (!launch) return;
		// The run's event is stored once its first message is on the branch.
		const stopWaiting = pi.on("message_start", async ({ message }) => {
			if (message.role !== "custom" || message.content !== launch.message) return;
			stopWaiting();
			started.resolve(await this.#reportAndObey("run/start", { ticket: launch.ticket }));
		});
		this.#unsubscribe.push(stopWaiting);
	}

	/** What the user has typed that is not on the branch yet. */
	get queued(): string[] {
		return this.#ctx.hasPendingMessages() ? this.#queued : [];
	}

	markAsAborted(): void {
		this.#isAbortedByPlugin = true;
	}

	close(): void {
		this.context.close();
		for (const unsubscribe of this.#unsubscribe.splice(0)) unsubscribe();
	}

	async #reportAndObey(method: string, params: object): Promise<Orders> {
		const orders = await this.#reporter.report(method, params, this.#ctx.signal);
		this.#reporter.obey(orders);
		return orders;
	}

	async #gate(prolonged = false, context?: { tokens: number; window: number }): Promise<Orders> {
		this.#mayRequest = true;
		this.#reporter.keepTool();
		const orders = await this.#reportAndObey("run/gate", { calls: this.#calls.splice(0), prolonged, context });
		if (orders.fresh) this.context.keepOnlyThisTurn(orders.fresh);
		return orders;
	}

	/** Removes a message from the queue. A text that matches none was expanded by Pi, and is most likely the oldest. */
	#dequeue(text: string): void {
		this.#queued.splice(Math.max(this.#queued.indexOf(text), 0), 1);
	}

	async #replied(reply: AssistantMessage): Promise<{ message: AssistantMessage } | undefined> {
		this.#mayRequest = false;
		this.#hasEnded = reply.stopReason === "stop";
		this.#pendingCalls = new Map(reply.content.flatMap((part) => (part.type === "toolCall" ? [[part.id, part]] : [])));
		if (this.#pendingCalls.size > 0 && this.#reporter.reportsTools()) {
			await this.#reportAndObey("run/tools", { calls: [...this.#pendingCalls.values()].flatMap(asWritingCall) });
		}
		// Pi would show "This operation was aborted", which reads as if something had broken.
		if (!this.#isAbortedByPlugin || !failed(reply)) return undefined;
		return { message: { ...reply, stopReason: "aborted", errorMessage: "pi-goal has ended the run." } };
	}

	async #toolEnded(result: ToolResultMessage): Promise<{ message: ToolResultMessage } | undefined> {
		this.#calls.push(describeCall(this.#pendingCalls.get(result.toolCallId), result));
		this.#pendingCalls.delete(result.toolCallId);
		const hidden = hiddenUsage(result);
		// This result's own usage is not on the branch yet, so with one the gate waits for the next turn's start.
		if (hidden) return { message: { ...result, usage: hidden } };
		if (this.#pendingCalls.size > 0 || result.usage) return undefined;
		const usage = this.#reporter.mayEmptyContext() ? this.#ctx.getContextUsage() : undefined;
		await this.#gate(false, usage && { tokens: usage.tokens ?? 0, window: usage.contextWindow });
		return undefined;
	}

	async #ended({ messages }: AgentEndEvent): Promise<void> {
		const replies = messages.filter((message) => message.role === "assistant");
		const last = replies.at(-1);
		this.#mayRequest = false;
		await this.#reportAndObey("run/end", {
			normal: last && !failed(last) && !this.#ctx.signal?.aborted && !this.#ctx.hasPendingMessages(),
			error: last?.stopReason === "error" ? last.errorMessage || "The provider failed." : "",
			replied: !replies.every(failed),
		});
	}
}

function failed(reply: AssistantMessage): boolean {
	return reply.stopReason === "error" || reply.stopReason === "aborted";
}
