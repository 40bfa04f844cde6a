// Joins one Pi session to one plugin. Nothing that it starts outlives close.

import { setImmediate as yieldToPi } from "node:timers/promises";
import {
	convertToLlm,
	type ExtensionAPI,
	type ExtensionContext,
	type ExtensionToolContext,
} from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { type Attachment, readImages, unexpandedCommand } from "./attachments.ts";
import { Branch } from "./branch.ts";
import type { Handlers } from "./connection.ts";
import { DraftGuard } from "./draft.ts";
import { History, openingImages } from "./history.ts";
import { manifest } from "./manifest.ts";
import { type Recap, withoutTwoUserMessages, withRecap, workerMessage } from "./messages.ts";
import { askModel, Conversation, listModels } from "./model.ts";
import { notifyAtEnd } from "./notify.ts";
import { type Output, outputFor } from "./output.ts";
import { Plugin } from "./plugin.ts";
import { Runs, unfinished } from "./runs.ts";
import { markExtensionMessages } from "./senders.ts";
import { settingsOf } from "./settings.ts";
import { Shell } from "./shell.ts";
import { TornLines } from "./torn.ts";
import type { Command, Data, Dialog, Display, Launch, ModelRequest, Orders, ToolReply } from "./wire.ts";
import { messageOf } from "./wire.ts";

/** A healthy plugin answers a pause within milliseconds. */
const stopPatienceMs = 1000;

export class Session {
	#pi: ExtensionAPI;
	#ctx: ExtensionContext;
	#output: Output;
	#shell: Shell;
	#branch: Branch;
	#tornLines: TornLines;
	#runs: Runs;
	#plugin: Plugin;
	#unsubscribe: (() => void)[];
	#conversation = new Conversation();
	#draftGuard: DraftGuard;
	#watchChat = false;
	#isFresh = false;
	#reportsTools = false;
	#hasGoal = false;
	/** Whether the user has sent a prompt whose run has yet to begin. */
	#userIsWaiting = false;
	#closed = false;

	constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
		this.#pi = pi;
		this.#ctx = ctx;
		this.#output = outputFor(ctx);
		this.#shell = new Shell(pi);
		this.#draftGuard = new DraftGuard(pi);
		this.#branch = new Branch(1, pi, ctx);
		this.#tornLines = new TornLines(ctx.sessionManager.getSessionFile());
		this.#runs = new Runs(pi, ctx, {
			report: (method, params, signal) => this.#report(method, params, signal),
			obey: (orders) => this.#obey(orders),
			userSpoke: () => this.#plugin.notify("user/message"),
			keepTool: () => this.#keepTool(),
			mayEmptyContext: () => this.#isFresh,
			reportsTools: () => this.#reportsTools,
		});
		this.#plugin = new Plugin({
			handlers: this.#handlers(),
			branch: (restarted) => ({
				branch: this.#branch.token,
				file: ctx.sessionManager.getSessionFile(),
				dir: ctx.cwd,
				running: this.#runs.current !== undefined,
				unfinished: this.#branch.unfinished,
				moved: this.#branch.token > 1 && !restarted,
				restarted,
			}),
			progress: (text) => this.#closed || this.#output.progress(text),
			gaveUp: (cause) => this.#gaveUp(cause),
		});
		this.#unsubscribe = [
			pi.on("before_agent_start", async (event) => {
				await this.#plugin.settled();
				this.#keepTool();
				const byExtension = event.messageType !== "user" || !this.#userIsWaiting;
				this.#userIsWaiting = false;
				return this.#runs.begin(event, this.#watchChat, byExtension);
			}),
			pi.on("input", ({ source }) => {
				this.#userIsWaiting = source !== "extension";
			}),
			pi.on("cache_warming_decision", async () =>
				(await this.#allowsUnaskedRequest()) ? undefined : { action: "stop" },
			),
			// Pi may compact before it starts the run of a prompt, and so before any gate.
			pi.on("session_before_compact", async ({ reason }) => {
				const isAskedFor = reason === "manual" || this.#userIsWaiting || this.#runs.launching;
				if (isAskedFor || this.#runs.current || (await this.#allowsUnaskedRequest())) return undefined;
				return { cancel: true };
			}),
			pi.on("agent_settled", () => {
				this.#repairFile();
				if (this.#hasGoal && !this.#runs.current) this.#plugin.notify("files/look");
			}),
			// Pi reports no compaction that an extension has written as an entry, so every request is looked at.
			pi.on("context", ({ messages }) =>
				withRecap(this.#runs.current?.context.shorten(messages) ?? messages, () => this.#recap()),
			),
			pi.on("context_with_system", ({ messages }) => withoutTwoUserMessages(messages, convertToLlm)),
			...markExtensionMessages(pi, () => this.#runs.launching || !this.#hasGoal),
		];
	}

	reopen(): Promise<void> {
		this.#branch = new Branch(this.#branch.token + 1, this.#pi, this.#ctx);
		return this.#plugin.reopen();
	}

	async close(): Promise<void> {
		this.#repairFile();
		this.#closed = true;
		this.#runs.close();
		this.#draftGuard.set(false);
		for (const unsubscribe of this.#unsubscribe) unsubscribe();
		this.#output.show({ status: "", panel: null });
		await this.#plugin.close();
		this.#conversation.end();
	}

	async command(text: string, attachment: Attachment = { text: "", images: [] }): Promise<void> {
		const typed = `/${manifest.command.name} ${text}`;
		// Pi's own Esc reaches only a run, and an audit can take place without one.
		const unsubscribe = this.#ctx.ui.onTerminalInput((key) => {
			if (matchesKey(key, "escape") && this.#ctx.isIdle()) this.#plugin.interrupt();
			return undefined;
		});
		const done = this.#carryOut(text, typed, attachment)
			.catch((error) => this.#obey({ refusal: `/goal failed: ${messageOf(error)}.` }, typed))
			.finally(unsubscribe);
		// The terminal holds back the next command until this one returns, and that may be a pause.
		if (this.#ctx.mode !== "tui") await done;
	}

	async callTool(sent: unknown, signal: AbortSignal | undefined, ctx: ExtensionToolContext) {
		const asking = () =>
			this.#plugin
				.request<ToolReply>("tool/call", () => this.#facts({ arguments: sent }))
				.catch((error): ToolReply => {
					const shown = `The goal plugin failed: ${messageOf(error)}.`;
					return { text: `${shown} Check with status what was stored, and try once more.`, isError: true, shown };
				});
		const reply = await this.#shell.within(ctx, () => this.#untilAborted(asking, signal));
		const { text, isError, shown }: ToolReply = reply ?? {
			text: "This was aborted, and has no result.",
			isError: true,
		};
		return {
			content: [{ type: "text" as const, text }],
			details: shown === undefined ? undefined : { shown },
			isError,
		};
	}

	async #carryOut(text: string, typed: string, attachment: Attachment): Promise<void> {
		this.#plugin.revive();
		const params = () =>
			this.#facts({
				text,
				dir: this.#ctx.cwd,
				idle: this.#runs.idle,
				canAsk: this.#ctx.hasUI,
				toolAvailable: this.#pi.getAllTools().some((tool) => tool.name === manifest.tool.name),
				noBash: this.#pi.getActiveTools().includes("powershell") && !this.#pi.getActiveTools().includes("bash"),
				...settingsOf(this.#pi, this.#ctx),
			});
		const isStop = manifest.command.stops.includes(text.trim().toLowerCase());
		const answer = isStop ? this.#stop(params) : this.#plugin.request<Orders>("command/run", params);
		notifyAtEnd(this.#ctx, answer);
		const { launch, ...orders } = await answer;
		this.#obey(orders, typed);
		if (attachment.text && !launch?.prompt && !orders.refusal) {
			this.#output.warn("The piped input or attached file was not used, because only a new goal takes one.");
		}
		if (launch && !this.#closed) await this.#launch(launch, attachment);
	}

	/** If the plugin hangs, the run is aborted without it, and the next plugin stores the stop. */
	async #stop(params: () => unknown): Promise<Orders> {
		const impatience = setTimeout(() => {
			if (!this.#runs.current || this.#closed) return;
			this.#plugin.restart();
			this.#ctx.abort();
		}, stopPatienceMs);
		try {
			return await this.#plugin.requestWithRetry<Orders>("command/run", params);
		} finally {
			clearTimeout(impatience);
		}
	}

	async #launch(launch: Launch, { text, images }: Attachment): Promise<void> {
		const named = await readImages(launch.images ?? []);
		for (const path of named.unread) this.#output.warn(`${path} cannot be read as an image, so no model is shown it.`);
		const command = unexpandedCommand(this.#pi, launch.prompt ?? "");
		if (command) this.#output.warn(`${command} is no skill or prompt template of Pi's own, so it stays plain text.`);
		this.#activateTool();
		const run = await this.#runs.launch(launch, { text, images: [...images, ...named.images] });
		const { refusal } = await run.started;
		if (this.#ctx.hasUI) return;
		const { outcome } = await run.settled;
		await yieldToPi(); // It is still announcing that it has settled, and would drop a next prompt.
		this.#output.conclude((!refusal && outcome) || unfinished);
	}

	#withMeter(params: object): object {
		return { ...params, meter: this.#branch.meter() };
	}

	/** For a request that may run a check. */
	#facts(params: object): object {
		return { ...this.#withMeter(params), shellReplaced: this.#shell.replaced, shellReachable: this.#shell.reachable };
	}

	async #report(method: string, params: object, signal?: AbortSignal): Promise<Orders> {
		// A gate comes with every turn, and runs a check only if the run is prolonged. The others are spared a walk over Pi's tools.
		const runsNoCheck = "prolonged" in params && !params.prolonged;
		const complete = () => (runsNoCheck ? this.#withMeter(params) : this.#facts(params));
		const asking = () =>
			this.#plugin.requestWithRetry<Orders>(method, complete).catch((error): Orders => {
				// Without the plugin no budget holds, so the goal's own run must not go on. Chat may.
				const abort = this.#runs.current?.launched && !signal?.aborted && method !== "run/settled";
				return abort ? { abort, refusal: `The goal's run was stopped: ${messageOf(error)}.` } : {};
			});
		return (await this.#untilAborted(asking, signal)) ?? {};
	}

	/** An abort holds at once, even if the plugin hangs. */
	async #untilAborted<R>(ask: () => Promise<R>, signal: AbortSignal | undefined): Promise<R | undefined> {
		if (signal?.aborted) return undefined;
		const aborted = Promise.withResolvers<undefined>();
		const interrupt = () => {
			this.#plugin.interrupt();
			aborted.resolve(undefined);
		};
		signal?.addEventListener("abort", interrupt);
		try {
			return await Promise.race([ask(), aborted.promise]);
		} finally {
			signal?.removeEventListener("abort", interrupt);
		}
	}

	#obey({ abort, refusal, editor, text, warning, message, outcome }: Orders, typed?: string): void {
		if (this.#closed) return;
		if (abort) this.#ctx.abort();
		if (message) this.#pi.sendMessage(workerMessage(message), { triggerTurn: false });
		if (warning) this.#output.warn(warning.trim());
		if (text) this.#output.say(text);
		if (refusal) this.#output.refuse(refusal, editor ?? typed);
		if (outcome) this.#output.conclude(outcome);
	}

	/** Without the plugin no budget can be tested, so a goal's session then makes no such request. */
	async #allowsUnaskedRequest(): Promise<boolean> {
		if (!this.#hasGoal) return true;
		return this.#plugin.requestWithRetry<boolean>("request/allowed", () => this.#withMeter({})).catch(() => false);
	}

	/** Never throws, because the entry that has just been stored counts either way. */
	#repairFile(): void {
		try {
			if (!this.#tornLines.repair()) return;
			this.#output.warn("A write to the session file had failed midway, as on a full disk. The file is repaired.");
		} catch (error) {
			this.#output.warn(`The session file could not be checked, and may be damaged: ${messageOf(error)}.`);
		}
	}

	#keepTool(): void {
		if (this.#hasGoal) this.#activateTool();
	}

	#activateTool(): void {
		const active = this.#pi.getActiveTools();
		if (!active.includes(manifest.tool.name)) this.#pi.setActiveTools([...active, manifest.tool.name]);
	}

	async #recap(): Promise<Recap> {
		const text = await this.#plugin.requestWithRetry<string>("run/recap", () => this.#withMeter({})).catch(() => "");
		return { text, images: this.#isFresh ? openingImages(this.#ctx.sessionManager.getBranch()) : [] };
	}

	#gaveUp(cause: string): void {
		this.#watchChat = false;
		if (this.#runs.current?.launched) this.#obey({ abort: true, warning: `The goal's run was stopped: ${cause}.` });
		this.#output.show({
			status: "goal: error (the plugin is not running)",
			panel: [
				{ tone: "error", text: "✗ error · the goal plugin is not running" },
				{ tone: "muted", text: `  ${cause.replaceAll("\n", " ")}` },
				{ tone: "accent", text: "  next: to start it again: /goal" },
			],
		});
	}

	#handlers(): Handlers {
		const pi = this.#pi;
		const ctx = this.#ctx;
		const historyOf = (since: number) => new History(ctx.sessionManager.getBranch(), since);
		return {
			"session/entries": ({ from }: { from: number }) => this.#branch.page(from),
			"session/append": ({ branch, data }: { branch: number; data: Data }) => {
				// The plugin stores nothing while the evaluator is at work, unless it has dropped that work.
				this.#conversation.end();
				const stamp = this.#branch.append(branch, data);
				this.#repairFile();
				if (data.card) this.#output.card(data.card);
				return stamp;
			},
			"session/talk": ({ since }: { since: number }) => historyOf(since).talk(this.#runs.current?.queued ?? []),
			"session/calls": ({ since, from, count }: Record<"since" | "from" | "count", number>) =>
				historyOf(since).steps(from, count),
			"ui/show": (display: Display) => {
				this.#watchChat = display.watch;
				this.#hasGoal = display.hasGoal;
				this.#isFresh = display.fresh ?? false;
				this.#reportsTools = display.reportTools ?? false;
				this.#runs.abortAt(this.#closed ? undefined : display.deadline);
				this.#draftGuard.set(!this.#closed && (display.readOnly ?? false));
				this.#keepTool();
				this.#output.show(display);
			},
			// Pi's own question begins on Yes, where a stray Enter would agree.
			"ui/confirm": async ({ title, text }: Dialog, signal) =>
				ctx.mode === "tui"
					? (await ctx.ui.select(`${title}\n${text}`, ["No", "Yes"], { signal })) === "Yes"
					: ctx.ui.confirm(title, text, { signal }),
			"ui/edit": ({ title, text }: Dialog) => ctx.ui.editor(title, text),
			"shell/run": (command: Command, signal) => this.#shell.run(command, signal),
			"model/list": () => listModels(pi, ctx),
			"model/complete": (
				{ branch, since, request }: { branch: number; since: number; request: ModelRequest },
				signal,
			) => {
				this.#conversation.continue(request.session);
				return askModel(pi, ctx, {
					request,
					signal,
					images: request.images ? historyOf(since).images : [],
					record: ({ provider, model, usage }) => {
						if (this.#closed || branch !== this.#branch.token || usage.totalTokens === 0) return;
						pi.appendUsage({ kind: "goal_audit", provider, model, usage });
					},
				});
			},
		};
	}
}
