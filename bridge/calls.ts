// Describes the worker's tool calls for the plugin: what they write, what they spend, and whether they repeat.

import { hash } from "node:crypto";
import type { ToolCall, ToolResultMessage, Usage } from "@earendil-works/pi-ai";
import { manifest } from "./manifest.ts";
import { type Call, textOf, type WritingCall } from "./wire.ts";

/** Durations, as in "12.5ms", "0.31 s" and "duration_ms: 40.2", and times of day. */
const timings =
	/\b\d+(\.\d+)? ?(ns|[µu]s|ms|s|secs?|seconds?)\b|\b(duration|elapsed|time)\w*["':= ]+[\d.]+|\b\d\d:\d\d:\d\d([.,]\d+)?/gi;
/** Pi saves each long output under a new name. */
const savedOutput = /Full output: \S+/g;
const sleeps = /(^|[\s;&|(])sleep\s/;
const maxRefusal = 1000;

/** Pi's own tools that can change nothing. */
export const readingTools = ["read", "grep", "find", "ls"];

/** Describes a call that may change files, by its path or else by its arguments. For any other call the list is empty. */
export function asWritingCall({ name, arguments: sent }: ToolCall): WritingCall[] {
	if (readingTools.includes(name) || name === manifest.tool.name) return [];
	// Pi drops the @ that some models put before a path.
	if (name === "edit" || name === "write") return [{ path: String(sent.path).replace(/^@/, "") }];
	return [{ text: stringsIn(sent).join("\n") }];
}

function stringsIn(value: unknown): string[] {
	if (typeof value === "string") return [value];
	return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

export function describeCall(
	sent: ToolCall | undefined,
	{ toolName, content, durationMs, isError }: ToolResultMessage,
): Call {
	const result = content.map((part) =>
		part.type === "text" ? part.text.replace(timings, "").replace(savedOutput, "") : part,
	);
	return {
		tool: toolName,
		digest: hash("sha1", JSON.stringify([toolName, sent?.arguments, result])),
		seconds: (durationMs ?? 0) / 1000,
		sleeps: sleeps.test(String(sent?.arguments.command)) || undefined,
		// A call without a duration was refused: Pi times only the calls that it lets run.
		refusal: isError && durationMs === undefined ? textOf(content).slice(0, maxRefusal) || "blocked" : undefined,
	};
}

/**
 * Adds up the usage that a tool reports only in its details, where Pi does not count it. Pi's own example of a
 * subagent does that.
 */
export function hiddenUsage({ usage, details }: ToolResultMessage): Usage | undefined {
	const { results } = Object(details);
	const parts = [details, ...(Array.isArray(results) ? results : [])].flatMap((part) => Object(part).usage ?? []);
	if (usage || parts.length === 0) return undefined;
	// If the details have a total of their own, it already includes the usage of each result.
	const counted = Object(details).usage ? parts.slice(0, 1) : parts;
	const sum = (read: (part: Usage) => unknown) => counted.reduce((total, part) => total + (Number(read(part)) || 0), 0);
	const tokens = {
		input: sum((part) => part.input),
		output: sum((part) => part.output),
		cacheRead: sum((part) => part.cacheRead),
		cacheWrite: sum((part) => part.cacheWrite),
	};
	const total = sum((part) => part.cost?.total ?? part.cost);
	const totalTokens = tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;
	return { ...tokens, totalTokens, cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total } };
}
