// Two calls are the same to the stall detector if they differ only in their timings.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import { describeCall, hiddenUsage } from "../calls.ts";
import { result } from "./entries.ts";

const ended = (text: string, more: object) => result("bash", text, more).message as ToolResultMessage;

function bash(command: string, text: string, more: object = { durationMs: 1500 }) {
	return describeCall(
		{ type: "toolCall", id: "a", name: "bash", arguments: { command } } satisfies ToolCall,
		ended(text, more),
	);
}

test("timings do not tell results apart, and counts and commands do", () => {
	const { digest } = bash("make", "2 failed in 0.31s at 10:00:01");
	assert.equal(bash("make", "2 failed in 12.5s at 10:00:09").digest, digest);
	assert.notEqual(bash("make", "1 failed in 0.31s at 10:00:01").digest, digest);
	assert.notEqual(bash("make test", "2 failed in 0.31s at 10:00:01").digest, digest);
});

test("a call says how long it took, whether it sleeps, and why it was refused", () => {
	assert.deepEqual(
		[bash("sleep 1; ls", "").sleeps, bash("cat asleep ", "").sleeps, bash("ls", "").seconds],
		[true, undefined, 1.5],
	);
	assert.equal(bash("rm", "Needs approval", { isError: true }).refusal, "Needs approval");
	assert.equal(bash("rm", "No such file", { isError: true, durationMs: 1 }).refusal, undefined);
});

test("usage that only the details have is added up", () => {
	const results = [{ usage: { input: 10, output: 1, cost: 0.5 } }, { usage: { input: 20, cost: { total: 0.25 } } }, {}];
	const spent = (more: object) => {
		const usage = hiddenUsage(ended("", more));
		return usage && [usage.totalTokens, usage.cost.total];
	};
	assert.deepEqual(spent({ details: { results } }), [31, 0.75]);
	assert.deepEqual(spent({ details: { results, usage: { input: 31, cost: 0.75 } } }), [31, 0.75]);
	assert.equal(spent({ details: { results }, usage: {} }), undefined);
	assert.equal(spent({}), undefined);
});
