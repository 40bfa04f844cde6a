// Only a message that another extension sent is marked as one.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { markExtensionMessages } from "../senders.ts";

test("messages are told apart although they arrive in another order", () => {
	const handlers: Record<string, (event: object) => void> = {};
	let marks = 0;
	const pi = {
		on: (name: string, handler: () => void) => Object.assign(handlers, { [name]: handler }),
		appendEntry: () => marks++,
	};
	markExtensionMessages(pi as unknown as ExtensionAPI, () => false);
	handlers.input?.({ text: "Go on", source: "extension" });
	handlers.input?.({ text: "Stop", source: "interactive" });

	handlers.message_end?.({ message: { role: "user", content: "Stop" } });
	assert.equal(marks, 0);
	handlers.message_end?.({ message: { role: "user", content: "Go on" } });
	assert.equal(marks, 1);
});
