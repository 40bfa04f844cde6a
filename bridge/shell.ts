// Decides how a check is run: through the session's bash tool where that is needed and can be reached, else locally.

import type { ExtensionAPI, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { callLocalBash, callSessionBash, unreachable } from "./bash.ts";
import { quote } from "./exit.ts";
import type { Watcher } from "./printed.ts";
import type { Command, Result } from "./wire.ts";

/**
 * A harmless command that shows whether the bash tool runs on this machine. Without it, the first check might
 * have to run twice.
 */
const probe = { script: "true # pi-goal tries the bash tool once", timeout: 30 };

export class Shell {
	#pi: ExtensionAPI;
	/**
	 * The context of the worker's latest call of the goal tool. Pi still accepts it after that call has ended, but
	 * does not promise to.
	 */
	#context: ExtensionToolContext | undefined;
	#openCalls = 0;
	/** Whether scripts must print their exit code, because no local bash runs them. It is undefined until that is known. */
	#printsExit: boolean | undefined;
	/** A gate that refuses the probe would also refuse a script that prints its exit code. */
	#probeWasRefused = false;

	constructor(pi: ExtensionAPI) {
		this.#pi = pi;
	}

	get replaced(): boolean {
		return this.#pi.getAllTools().some((tool) => tool.name === "bash" && tool.sourceInfo.source !== "builtin");
	}

	/** Whether a command that must pass Pi's permission gates can be tried now. */
	get reachable(): boolean {
		try {
			return this.#context?.tools.some((tool) => tool.name === "bash") ?? false;
		} catch {
			this.#context = undefined;
			return false;
		}
	}

	/** While work lasts, every command goes through the bash tool. Afterwards only gated ones do. */
	async within<R>(context: ExtensionToolContext, work: () => Promise<R>): Promise<R> {
		this.#context = context;
		this.#openCalls++;
		try {
			return await work();
		} finally {
			this.#openCalls--;
		}
	}

	async run(command: Command & Watcher, signal: AbortSignal): Promise<Result> {
		const context = this.reachable ? this.#context : undefined;
		if (context && (command.gated || this.#openCalls > 0)) {
			const result = await this.#throughTool(context, command, signal);
			if (!result.unreachable) return result;
			if (this.#context === context) this.#context = undefined;
		}
		if (command.gated) return unreachable;
		return callLocalBash(this.#pi, command.dir, { ...command, ...command.bare, signal });
	}

	async #throughTool(context: ExtensionToolContext, command: Command & Watcher, signal: AbortSignal): Promise<Result> {
		if (this.#printsExit === undefined && (this.replaced || this.#pi.getSettings().shellPath)) {
			const { refused, isLocal } = await callSessionBash(context, { ...probe, signal }, false);
			if (!signal.aborted && (refused || isLocal !== undefined)) this.#printsExit = isLocal === false;
			this.#probeWasRefused = refused ?? false;
		}
		const call = { ...command, ...(this.replaced ? {} : command.bare), signal };
		if (command.dir !== context.cwd) call.script = `cd -- ${quote(command.dir)} || exit\n${call.script}`;
		const printsExit = this.#printsExit ?? false;
		const { isLocal, ...result } = await callSessionBash(context, call, printsExit);
		const isUnexplained = result.exit === null && !result.problem && !result.waiting;
		// A hook that has rewritten the command may have put its own exit code in the command's place.
		const isOnlyClaimed = result.exit === 0 && !this.#probeWasRefused;
		if (printsExit || isLocal || !(isUnexplained || isOnlyClaimed)) return result;
		// Only here does a command run twice, and only once in a session.
		this.#printsExit = true;
		return this.#throughTool(context, command, signal);
	}
}
