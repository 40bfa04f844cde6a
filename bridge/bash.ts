// Makes one call of a bash tool, and says how the command ended.

import {
	type AgentToolResult,
	createBashToolDefinition,
	type ExtensionAPI,
	type ExtensionToolContext,
	SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { setEnvironment } from "./environment.ts";
import { ExitFile, ExitLine } from "./exit.ts";
import { Printed, type Watcher } from "./printed.ts";
import { messageOf, type Result, textOf } from "./wire.ts";

export interface BashCall extends Watcher {
	script: string;
	env?: Record<string, string>;
	timeout: number;
	signal: AbortSignal;
}

/** Pi's error for a call through an earlier tool call's context, once the conversation has no reply of the worker left. */
const noCaller = "No assistant message issued this call";

export const unreachable: Result = {
	exit: null,
	problem: "Pi's bash tool is not available",
	output: "",
	unreachable: true,
};

/** Runs the script with a private copy of Pi's bash tool, which no gate or hook sees. */
export async function callLocalBash(pi: ExtensionAPI, dir: string, call: BashCall): Promise<Result> {
	const settings = SettingsManager.inMemory(pi.getSettings());
	const tool = createBashToolDefinition(dir, {
		shellPath: settings.getShellPath(),
		commandPrefix: settings.getShellCommandPrefix(),
		spawnHook: (spawn) => ({ ...spawn, env: { ...spawn.env, ...call.env } }),
	});
	const printed = new Printed(call);
	const signal = AbortSignal.any([call.signal, printed.waiting]);
	const began = performance.now();
	// Without a context, the tool runs in dir.
	const result: AgentToolResult<unknown> = await tool
		.execute("", argumentsOf(call), signal, (update) => printed.update(update), undefined as never)
		.catch((error) => ({ content: [{ type: "text", text: messageOf(error) }], details: undefined }));
	const seconds = (performance.now() - began) / 1000;
	const { output, cut, file } = await printed.finish(result);
	const exit = Object(result.structuredContent).exit_code ?? null;
	return { ...exitOrProblem(exit, printed, lastLine(result)), output, cut, file, seconds };
}

/**
 * Runs the script with the session's bash tool, so that Pi's permission gates and hooks apply.
 * With printsExit, the script is made to print its exit code. Otherwise bash is asked to write the code to a file,
 * and isLocal says whether that worked, which shows that the script ran on this machine.
 */
export async function callSessionBash(
	ctx: ExtensionToolContext,
	call: BashCall,
	printsExit: boolean,
): Promise<Result & { isLocal?: boolean }> {
	const line = printsExit ? new ExitLine() : undefined;
	const file = printsExit ? undefined : await ExitFile.create(call.script);
	try {
		const printed = new Printed(call);
		const script = line?.addTo(call.script) ?? call.script;
		const env = () => ({ ...call.env, ...file?.env(call.env?.BASH_ENV ?? process.env.BASH_ENV) });
		const outcome = await execute(ctx, { ...call, script }, env, printed);
		if (!outcome || textOf(outcome.result.content) === noCaller) return unreachable;
		const { result, isError, durationMs } = outcome;
		// A call without a duration was refused: Pi times only the calls that it lets run.
		if (durationMs === undefined) {
			return { exit: null, problem: lastLine(result), output: "", refused: !call.signal.aborted, seconds: 0 };
		}
		const output = await printed.finish(result);
		const reported = line ? line.read(output.output) : await file?.read();
		const exit = reported ?? claimedExit(result, reported === undefined && !isError);
		return {
			...exitOrProblem(exit, printed, isError ? lastLine(result) : undefined),
			...output,
			...(line && { output: line.removeFrom(output.output) }),
			...(line && output.filtered && { filtered: line.removeFrom(output.filtered) }),
			seconds: durationMs / 1000,
			isLocal: !line && reported !== undefined,
		};
	} finally {
		await file?.remove();
	}
}

/** Returns undefined if Pi no longer accepts the context. Pi reports every other failure in the result. */
async function execute(ctx: ExtensionToolContext, call: BashCall, env: () => Record<string, string>, printed: Printed) {
	const restore = await setEnvironment(env);
	// A permission prompt may stay open long after the command was cancelled, and must not keep the variables set.
	call.signal.addEventListener("abort", restore);
	try {
		return await ctx.executeTool("bash", argumentsOf(call), {
			signal: AbortSignal.any([call.signal, printed.waiting]),
			onUpdate(update) {
				printed.update(update);
				if (printed.isPisTool) restore();
			},
		});
	} catch {
		return undefined;
	} finally {
		restore();
	}
}

function argumentsOf({ script, timeout }: BashCall) {
	return { command: script, timeout };
}

/** Reads the exit code from the tool's result, for when the shell has reported none. A 0 counts only if mayHavePassed. */
function claimedExit(result: AgentToolResult<unknown>, mayHavePassed: boolean): number | null {
	const inText = /^Command exited with code ([1-9]\d*)$/.exec(lastLine(result))?.[1];
	const exit = inText ? Number(inText) : Object(result.structuredContent).exit_code;
	return Number.isInteger(exit) && (exit !== 0 || mayHavePassed) ? exit : null;
}

function exitOrProblem(exit: number | null, printed: Printed, problem: string | undefined) {
	if (exit !== null) return { exit };
	return printed.waiting.aborted ? { exit, waiting: true } : { exit, problem };
}

function lastLine({ content }: AgentToolResult<unknown>): string {
	return textOf(content).trim().split("\n").at(-1) ?? "";
}
