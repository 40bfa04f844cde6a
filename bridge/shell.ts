// Runs a check: through Pi's bash tool where that can be reached, else in Pi's local shell.

import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text as readText } from "node:stream/consumers";
import {
	createLocalBashOperations,
	type ExtensionAPI,
	type ExtensionToolContext,
	SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { type Command, messageOf, type Result, textOf } from "./wire.ts";

/** In characters. A failing test is named anywhere in the output, so nearly all of it is passed on. */
const keptOutput = 8_000_000;

/** Reads the end of the file in which Pi saves an output that it has cut. */
async function savedOutput(path: unknown): Promise<{ output: string; cut: boolean } | undefined> {
	if (typeof path !== "string") return undefined;
	try {
		const { size } = await stat(path);
		const start = Math.max(size - keptOutput, 0);
		return { output: await readText(createReadStream(path, { start })), cut: start > 0 };
	} catch {
		return undefined; // A replaced bash tool may have saved it on another machine.
	}
}

export class Shell {
	#pi: ExtensionAPI;
	#toolCall: ExtensionToolContext | undefined;
	/** Set once a replaced bash tool is seen to report no exit code. */
	#needsReceipt = false;

	constructor(pi: ExtensionAPI) {
		this.#pi = pi;
	}

	get replaced(): boolean {
		return this.#pi.getAllTools().some((tool) => tool.name === "bash" && tool.sourceInfo.source !== "builtin");
	}

	/** The bash tool can be reached for as long as work lasts. */
	async within<R>(toolCall: ExtensionToolContext, work: () => Promise<R>): Promise<R> {
		this.#toolCall = toolCall;
		try {
			return await work();
		} finally {
			this.#toolCall = undefined;
		}
	}

	async run(command: Command, signal: AbortSignal): Promise<Result> {
		const ctx = this.#toolCall;
		if (ctx?.tools.some((tool) => tool.name === "bash")) return this.#throughTool(ctx, command, signal);
		if (command.gated) return { exit: null, problem: "Pi's bash tool is not available", output: "" };
		return this.#locally(command, signal);
	}

	async #throughTool(ctx: ExtensionToolContext, command: Command, signal: AbortSignal): Promise<Result> {
		const move = command.dir === ctx.cwd ? "" : `cd -- '${command.dir.replaceAll("'", "'\\''")}' || exit\n`;
		const receipt = this.#needsReceipt ? randomUUID() : undefined;
		const script = receipt ? `(\n${move}${command.script}\n) && printf '\\n%s\\n' ${receipt}` : move + command.script;
		const { result, isError } = await ctx.executeTool(
			"bash",
			{ command: script, timeout: command.timeout },
			{ signal },
		);
		const { exit_code: exit, output: shown, full_output_path: saved, truncated } = Object(result.structuredContent);
		const text = textOf(result.content);
		const whole = await savedOutput(saved);
		const output = String(whole?.output ?? shown ?? text).slice(-keptOutput);
		const cut = whole?.cut ?? truncated === true;
		if (Number.isInteger(exit) && (exit !== 0 || !isError)) return { exit, output, cut };
		if (isError) return { exit: null, problem: text.trim().split("\n").at(-1), output };
		// No error is not yet a pass: the tool may have left the command running, or not run it.
		if (receipt) {
			const finished = output.split(/\r?\n/).includes(receipt);
			return { exit: finished ? 0 : null, output: output.replace(receipt, "") };
		}
		this.#needsReceipt = true;
		return this.#throughTool(ctx, command, signal);
	}

	async #locally({ script, dir, timeout }: Command, signal: AbortSignal): Promise<Result> {
		const settings = SettingsManager.inMemory(this.#pi.getSettings());
		const shellPath = settings.getShellPath();
		const shellCommandPrefix = settings.getShellCommandPrefix();
		const decoder = new TextDecoder();
		let output = "";
		let cut = false;
		const onData = (data: Buffer) => {
			output += decoder.decode(data, { stream: true });
			// Cutting copies the text, so it is done seldom.
			if (output.length <= keptOutput) return;
			output = output.slice(-keptOutput / 2);
			cut = true;
		};
		try {
			const whole = shellCommandPrefix ? `${shellCommandPrefix}\n${script}` : script;
			const { exitCode } = await createLocalBashOperations({ shellPath }).exec(whole, dir, { onData, signal, timeout });
			return { exit: exitCode, output, cut };
		} catch (error) {
			const timedOut = messageOf(error).startsWith("timeout");
			return {
				exit: null,
				problem: timedOut ? `Command timed out after ${timeout} seconds` : messageOf(error),
				output,
			};
		}
	}
}
