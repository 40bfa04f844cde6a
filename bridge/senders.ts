// Marks in the session each message that another extension sends as the user.
// Pi stores such a message like any of the user's, and only the live input event tells them apart.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { extensionMark } from "./history.ts";
import { textOf } from "./wire.ts";

const maxWaiting = 100;

/** Returns the functions that end the marking. isOurs says whether the plugin itself is sending a prompt. */
export function markExtensionMessages(pi: ExtensionAPI, isOurs: () => boolean): (() => void)[] {
	const waiting: { text: string; byExtension: boolean }[] = [];
	return [
		pi.on("input", ({ text, source }) => {
			waiting.push({ text, byExtension: source === "extension" && !isOurs() });
			if (waiting.length > maxWaiting) waiting.shift();
		}),
		pi.on("message_end", ({ message }) => {
			if (message.role !== "user") return;
			const text = textOf(message.content);
			// A text that matches none was expanded or rewritten on its way, and is most likely the latest.
			const at = waiting.findLastIndex((input) => input.text === text);
			const [input] = waiting.splice(at, 1);
			if (input?.byExtension) pi.appendEntry(extensionMark, {});
		}),
	];
}
