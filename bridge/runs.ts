// Starts the runs that the plugin orders, and decides which of Pi's runs are watched.

import { setTimeout as sleep } from "node:timers/promises";
import type { BeforeAgentStartEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Attachment, isExpandable } from "./attachments.ts";
import { workerMessage } from "./messages.ts";
import { notifyAtEnd } from "./notify.ts";
import { type Reporter, Run } from "./run.ts";
import type { Launch, Outcome } from "./wire.ts";

/** Pi does not report that it has dropped a prompt, so a launch is given up once Pi has been idle for this long. */
const launchTimeoutMs = 10_000;

/** The outcome of a run for which the plugin has given none. */
export const unfinished: Outcome = { complete: false, text: "Goal not complete: the run did not finish." };

export class Runs {
	#pi: ExtensionAPI;
	#ctx: ExtensionContext;
	#reporter: Reporter;
	#current: Run | undefined;
	/** The prompt of a launch that was given up. Were it to arrive late, it would run without its goal. */
	#abandoned: string | undefined;
	#timer: NodeJS.Timeout | undefined;
	#pending: { launch: Launch; claim(run: Run | undefined): void } | undefined;

	constructor(pi: ExtensionAPI, ctx: ExtensionContext, reporter: Reporter) {
		this.#pi = pi;
		this.#ctx = ctx;
		this.#reporter = reporter;
	}

	/** The watched run, if there is one. */
	get current(): Run | undefined {
		return this.#current;
	}

	get idle(): boolean {
		return !this.#pending && this.#ctx.isIdle();
	}

	/** Whether a prompt of the plugin's own is on its way into Pi. */
	get launching(): boolean {
		return this.#pending !== undefined;
	}

	/** Resolves once Pi has begun the run. */
	async launch(launch: Launch, attachment: Attachment): Promise<Run> {
		if (!this.idle) throw new Error("another run began meanwhile");
		const { promise, resolve: claim } = Promise.withResolvers<Run | undefined>();
		const waiting = new AbortController();
		this.#pending = { launch, claim };
		const unsubscribe = this.#pi.on("input", ({ source }) => {
			if (source !== "extension" && this.#ctx.isIdle()) claim(undefined);
		});
		try {
			const prompt = launch.prompt && [launch.prompt, attachment.text].filter(Boolean).join("\n\n");
			if (prompt) {
				const expandPromptTemplates = isExpandable(this.#pi, prompt);
				this.#pi.sendUserMessage([{ type: "text", text: prompt }, ...attachment.images], { expandPromptTemplates });
			} else {
				this.#pi.sendMessage(workerMessage(launch.message), { triggerTurn: true });
			}
			const run = await Promise.race([promise, this.#launchTimeout(waiting.signal)]);
			this.#abandoned = run ? undefined : prompt;
			if (!run) throw new Error("Pi did not start the run; another extension may have taken the message");
			return run;
		} finally {
			this.#pending = undefined;
			waiting.abort();
			unsubscribe();
		}
	}

	async #launchTimeout(signal: AbortSignal): Promise<undefined> {
		do await sleep(launchTimeoutMs, undefined, { signal });
		while (!this.#ctx.isIdle());
	}

	/** Called as any run begins. Ordinary prompts are reported only if the plugin asked for that. */
	async begin(event: BeforeAgentStartEvent, watchChat: boolean, byExtension: boolean) {
		const pending = this.#pending;
		const ours =
			event.messageType === "user" ? pending?.launch.prompt : event.message.content === pending?.launch.message;
		const launch = ours ? pending?.launch : undefined;
		if (!launch && event.messageType === "user" && event.prompt === this.#abandoned) this.#ctx.abort();
		this.#abandoned = undefined;
		if (!launch && !watchChat) return undefined;
		this.#current?.close();
		const run = new Run(this.#pi, this.#ctx, this.#reporter, launch);
		this.#current = run;
		void run.settled.then(() => {
			if (this.#current === run) this.#current = undefined;
		});
		if (launch || byExtension) notifyAtEnd(this.#ctx, run.settled);
		pending?.claim(launch && run);
		if (!launch) return this.#beginUnlaunched(run, event.messageType === "user" ? event.prompt : "", byExtension);
		return launch.prompt ? { message: workerMessage(launch.message) } : undefined;
	}

	/**
	 * Reports a run that the plugin did not launch. If the plugin answers with a message, the prompt replied to the
	 * worker's question, and the run is a round of the goal.
	 */
	async #beginUnlaunched(run: Run, prompt: string, byExtension: boolean) {
		const { message, ...orders } = await this.#reporter.report("run/start", { byExtension, prompt });
		this.#reporter.obey(orders);
		if (!message) return undefined;
		notifyAtEnd(this.#ctx, run.settled);
		void run.settled.then(({ outcome }) => this.#reporter.obey({ outcome: outcome ?? unfinished }));
		return { message: workerMessage(message) };
	}

	/**
	 * Aborts the watched run at a time in Unix milliseconds, which ends any command or request. This replaces an
	 * earlier time.
	 */
	abortAt(deadline: number | undefined): void {
		clearTimeout(this.#timer);
		if (deadline === undefined) return;
		const left = deadline - Date.now();
		// Timers stand still while the machine sleeps, so the clock is read again every second.
		if (left > 0) this.#timer = setTimeout(() => this.abortAt(deadline), Math.min(left, 1000)).unref();
		else if (this.#current) this.abort();
	}

	/** Aborts whatever Pi is running, because the plugin has ordered it. */
	abort(): void {
		this.#current?.markAsAborted();
		this.#ctx.abort();
	}

	close(): void {
		this.abortAt(undefined);
		this.#pending?.claim(undefined);
		this.#current?.close();
	}
}
