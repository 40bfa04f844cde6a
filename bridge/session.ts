// Joins one Pi session to one plugin: it creates the parts, and hooks them to Pi's events. Nothing that it
// starts outlives close.

import {
	convertToLlm,
	type ExtensionAPI,
	type ExtensionContext,
	type ExtensionToolContext,
} from "@earendil-works/pi-coding-agent";
import type { Attachment } from "./attachments.ts";
import { Branch } from "./branch.ts";
import { runCommand } from "./command.ts";
import { DraftGuard } from "./draft.ts";
import { handlersFor } from "./handlers.ts";
import { openingImages } from "./history.ts";
import { type Recap, withoutTwoUserMessages, withRecap, workerMessage } from "./messages.ts";
import { Conversation } from "./model.ts";
import { type Output, outputFor } from "./output.ts";
import type { SessionParts } from "./parts.ts";
import { Plugin } from "./plugin.ts";
import { askOr, report } from "./requests.ts";
import { Runs } from "./runs.ts";
import { markExtensionMessages } from "./senders.ts";
import { Shell } from "./shell.ts";
import { activateTool, callTool } from "./tool.ts";
import { TornLines } from "./torn.ts";
import { type Display, messageOf, type Orders } from "./wire.ts";

export class Session implements SessionParts {
	readonly pi: ExtensionAPI;
	readonly ctx: ExtensionContext;
	readonly output: Output;
	readonly shell: Shell;
	readonly runs: Runs;
	readonly plugin: Plugin;
	readonly conversation = new Conversation();
	branch: Branch;
	closed = false;
	#tornLines: TornLines;
	#draftGuard: DraftGuard;
	#unsubscribe: (() => void)[];
	/** The latest state that the plugin has sent. */
	#display: Display = { status: "", panel: null, hasGoal: false, watch: false };
	/** Whether the user has sent a prompt whose run has yet to begin. */
	#userIsWaiting = false;

	constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
		this.pi = pi;
		this.ctx = ctx;
		this.output = outputFor(ctx);
		this.shell = new Shell(pi);
		this.#draftGuard = new DraftGuard(pi);
		this.branch = new Branch(1, pi, ctx);
		this.#tornLines = new TornLines(ctx.sessionManager.getSessionFile());
		this.runs = new Runs(pi, ctx, {
			report: (method, params, signal) => report(this, method, params, signal),
			obey: (orders) => this.obey(orders),
			userSpoke: () => this.plugin.notify("user/message"),
			keepTool: () => this.#keepTool(),
			mayEmptyContext: () => this.#display.fresh ?? false,
			reportsTools: () => this.#display.reportTools ?? false,
		});
		this.plugin = new Plugin({
			handlers: handlersFor(this),
			branch: (restarted) => ({
				branch: this.branch.token,
				file: ctx.sessionManager.getSessionFile(),
				dir: ctx.cwd,
				running: this.runs.current !== undefined,
				unfinished: this.branch.unfinished,
				moved: this.branch.token > 1 && !restarted,
				restarted,
			}),
			progress: (text) => this.closed || this.output.progress(text),
			gaveUp: (cause) => this.#gaveUp(cause),
		});
		this.#unsubscribe = [
			pi.on("before_agent_start", async (event) => {
				await this.plugin.settled();
				this.#keepTool();
				const byExtension = event.messageType !== "user" || !this.#userIsWaiting;
				this.#userIsWaiting = false;
				return this.runs.begin(event, this.#display.watch, byExtension);
			}),
			pi.on("input", ({ source }) => {
				this.#userIsWaiting = source !== "extension";
			}),
			pi.on("cache_warming_decision", async () =>
				(await this.#allowsUnaskedRequest()) ? undefined : { action: "stop" },
			),
			// Pi may compact before it starts the run of a prompt, and so before any gate.
			pi.on("session_before_compact", async ({ reason }) => {
				const isAskedFor = reason === "manual" || this.#userIsWaiting || this.runs.launching;
				if (isAskedFor || this.runs.current || (await this.#allowsUnaskedRequest())) return undefined;
				return { cancel: true };
			}),
			pi.on("agent_settled", () => {
				this.repairFile();
				if (this.#display.hasGoal && !this.runs.current) this.plugin.notify("files/look");
			}),
			// Pi sends no event for a compaction that an extension has written, so every request is searched for a summary.
			pi.on("context", ({ messages }) =>
				withRecap(this.runs.current?.context.shorten(messages) ?? messages, () => this.#recap()),
			),
			pi.on("context_with_system", ({ messages }) => withoutTwoUserMessages(messages, convertToLlm)),
			...markExtensionMessages(pi, () => this.runs.launching || !this.#display.hasGoal),
		];
	}

	reopen(): Promise<void> {
		this.branch = new Branch(this.branch.token + 1, this.pi, this.ctx);
		return this.plugin.reopen();
	}

	async close(): Promise<void> {
		this.repairFile();
		this.closed = true;
		this.runs.close();
		this.#draftGuard.set(false);
		for (const unsubscribe of this.#unsubscribe) unsubscribe();
		this.output.close();
		await this.plugin.close();
		this.conversation.end();
	}

	command(text: string, attachment: Attachment = { text: "", images: [] }): Promise<void> {
		return runCommand(this, text, attachment);
	}

	callTool(sent: unknown, signal: AbortSignal | undefined, ctx: ExtensionToolContext) {
		return callTool(this, sent, signal, ctx);
	}

	show(display: Display): void {
		this.#display = display;
		this.runs.abortAt(this.closed ? undefined : display.deadline);
		this.#draftGuard.set(!this.closed && (display.readOnly ?? false));
		this.#keepTool();
		this.output.show(display);
	}

	obey({ abort, refusal, editor, text, markdown, warning, message, outcome }: Orders, typed?: string): void {
		if (this.closed) return;
		if (abort) this.runs.abort();
		if (message) this.pi.sendMessage(workerMessage(message), { triggerTurn: false });
		if (warning) this.output.warn(warning.trim());
		if (text) this.output.say(text, markdown);
		if (refusal) this.output.refuse(refusal, editor ?? typed);
		if (outcome) this.output.conclude(outcome);
	}

	/** Whether Pi may make a request that nobody asked for. If the plugin cannot check the goal's budget, it may not. */
	async #allowsUnaskedRequest(): Promise<boolean> {
		if (!this.#display.hasGoal) return true;
		return askOr(this, "request/allowed", false);
	}

	repairFile(): void {
		try {
			if (!this.#tornLines.repair()) return;
			this.output.warn("A write to the session file had failed midway, as on a full disk. The file is repaired.");
		} catch (error) {
			this.output.warn(`The session file could not be checked, and may be damaged: ${messageOf(error)}.`);
		}
	}

	#keepTool(): void {
		if (this.#display.hasGoal) activateTool(this.pi);
	}

	async #recap(): Promise<Recap> {
		const text = await askOr(this, "run/recap", "");
		return { text, images: this.#display.fresh ? openingImages(this.ctx.sessionManager.getBranch()) : [] };
	}

	#gaveUp(cause: string): void {
		this.#display.watch = false;
		if (this.runs.current?.launched) this.obey({ abort: true, warning: `The goal's run was stopped: ${cause}.` });
		this.output.show({
			status: "goal: error (the plugin is not running)",
			panel: [
				{ tone: "error", text: "✗ error · the goal plugin is not running" },
				{ tone: "muted", text: `  ${cause.replaceAll("\n", " ")}` },
				{ tone: "accent", text: "  next: to start it again: /goal" },
			],
		});
	}
}
