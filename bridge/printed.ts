// Follows what a command prints, through the updates of the bash tool. No hook of another extension can change those.

import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text as readText } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { type Result, textOf } from "./wire.ts";

/** The limit is in characters. It is large because a failing test may be named anywhere in the output. */
const keptOutput = 8_000_000;
/** A runner that watches files prints a line or two of help after its prompt. */
const promptLines = 6;
const promptSilenceMs = 2000;
const reportIntervalMs = 500;
/** The plugin is sent this many characters of a running command's output, so that it can mask a key of many lines. */
const reportedOutput = 8000;
/** Pi's bash tool adds this line to the text of a command that has not passed. */
const statusLine = /(^|\n\n)Command (exited with code \d+|aborted|timed out after .*)$/;

type Output = Pick<Result, "output" | "cut" | "file" | "filtered">;

export interface Watcher {
	prompts?: string[];
	/** Receives the end of the output while the command runs, at most twice a second. */
	onOutput?(end: string): void;
}

export class Printed {
	#prompts: string[];
	#onOutput: Watcher["onOutput"];
	#silence: NodeJS.Timeout | undefined;
	#nextReport: NodeJS.Timeout | undefined;
	#waiting = new AbortController();
	#latest: AgentToolResult<unknown> | undefined;
	#isPisTool = false;

	constructor({ prompts = [], onOutput }: Watcher) {
		this.#prompts = prompts;
		this.#onOutput = onOutput;
	}

	/** Aborted once the command has printed one of the prompts, and then nothing more. */
	get waiting(): AbortSignal {
		return this.#waiting.signal;
	}

	/**
	 * Whether Pi's own code has begun to run the command, perhaps inside another extension's tool. It sends an empty
	 * update once it has read the environment, and then the end of the output. Other tools may send anything.
	 */
	get isPisTool(): boolean {
		return this.#isPisTool;
	}

	update(update: AgentToolResult<unknown>): void {
		if (!this.#latest) this.#isPisTool = update.content.length === 0;
		this.#latest = update;
		this.#nextReport ??= setTimeout(() => this.#report(), reportIntervalMs).unref();
		clearTimeout(this.#silence);
		if (this.#prompts.length === 0) return;
		const end = stripVTControlCharacters(textOf(update.content)).trimEnd().split("\n").slice(-promptLines).join("\n");
		if (this.#prompts.some((prompt) => end.includes(prompt))) {
			this.#silence = setTimeout(() => this.#waiting.abort(), promptSilenceMs).unref();
		}
	}

	#report(): void {
		this.#nextReport = undefined;
		this.#onOutput?.(lastWholeLines(textOf(this.#latest?.content)));
	}

	/** Returns the output. result is how the call ended, which hooks may have changed. */
	async finish(result: AgentToolResult<unknown>): Promise<Output> {
		clearTimeout(this.#silence);
		clearTimeout(this.#nextReport);
		const text = textOf(result.content).replace(statusLine, "");
		const structured = Object(result.structuredContent);
		const update = this.#isPisTool ? this.#latest : undefined;
		const { fullOutputPath, truncation } = Object((update ?? result).details);
		const end = update ? textOf(update.content) : String(structured.output ?? text);
		const whole = (await savedOutput(fullOutputPath ?? structured.full_output_path)) ?? {
			output: end.slice(-keptOutput),
			cut: end.length > keptOutput || Boolean(update ? truncation : (structured.truncated ?? truncation)),
		};
		// A hook is shown only the end of a long output, so the rest may hold what it would have removed.
		const hookSawPart = truncation && !result.structuredContent;
		return hookSawPart || !text.includes(end.trim()) ? { ...whole, filtered: text } : whole;
	}
}

/** Leaves out a line whose beginning does not fit, because the rest of a secret would not be masked. */
function lastWholeLines(output: string): string {
	if (output.length <= reportedOutput) return output;
	return output.slice(-reportedOutput).replace(/^[^\r\n]*/, "");
}

/** Reads the end of the file in which Pi saves an output that it has cut. */
async function savedOutput(path: unknown): Promise<Output | undefined> {
	if (typeof path !== "string") return undefined;
	try {
		const start = Math.max((await stat(path)).size - keptOutput, 0);
		const output = await readText(createReadStream(path, { start }));
		return start > 0 ? { output, cut: true, file: path } : { output };
	} catch {
		return undefined; // A replaced bash tool may have saved it on another machine.
	}
}
