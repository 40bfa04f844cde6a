// The worker is sent the goal after every compaction, and never two user messages in a row.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Message } from "@earendil-works/pi-ai";
import { type AgentMessage, withoutTwoUserMessages, withRecap, workerMessage } from "../messages.ts";
import { textOf } from "../wire.ts";

function message(role: string, text: string, more: object = {}) {
	const content = role === "assistant" ? [{ type: "text", text }] : text;
	return { role, content, ...more } as AgentMessage;
}
const ours = (content: string) => message("custom", content, workerMessage(content));
const asUser = (messages: AgentMessage[]) => messages.map((one) => ({ ...one, role: "user" }) as Message);

function sent(...messages: AgentMessage[]): string[] {
	const joined = withoutTwoUserMessages(messages, asUser).messages;
	return joined.map((one) => `${one.role}: ${textOf(Object(one).content).replaceAll(/\n+/g, "+")}`);
}

test("our message joins its neighbours on either side", () => {
	const reply = message("assistant", "b");
	assert.deepEqual(sent(message("user", "a"), ours("brief"), reply, ours("paused"), message("user", "c")), [
		"user: a+brief",
		"assistant: b",
		"user: paused+c",
	]);
});

test("a system message parts nothing", () => {
	assert.deepEqual(sent(message("user", "a"), message("system", "s"), ours("brief")), ["user: a+brief", "system: s"]);
});

test("a dropped reply is stood in for only between two user messages", () => {
	const failed = () => message("assistant", "half", { stopReason: "error" });
	assert.deepEqual(sent(ours("a"), failed(), ours("retry"), failed(), message("assistant", "b"), ours("c")), [
		"custom: a",
		"assistant: (This reply was interrupted.)",
		"custom: retry",
		"assistant: half",
		"assistant: b",
		"custom: c",
	]);
});

test("a reply that is blank or only thinking counts as dropped", () => {
	const thinking = message("assistant", "", { content: [{ type: "thinking", thinking: "hm" }] });
	for (const reply of [thinking, message("assistant", " \n")]) {
		assert.equal(sent(ours("a"), reply, ours("b"))[1], "assistant: (This reply was interrupted.)");
	}
});

test("a conversation without a message of ours stays as it is", () => {
	assert.deepEqual(sent(message("user", "a"), message("custom", "b")), ["user: a", "custom: b"]);
});

test("the recap follows the summary, and is not asked for without one", async () => {
	const compacted = await withRecap([message("compactionSummary", "s"), message("user", "a")], async () => ({
		text: "the goal",
		images: [],
	}));
	assert.deepEqual(
		compacted?.messages.map((one) => Object(one).content),
		["s", "the goal", "a"],
	);
	assert.equal(await withRecap([message("user", "a")], () => assert.fail("it was asked for")), undefined);
});
