// Calls the user back to the terminal when long work ends.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Orders } from "./wire.ts";

const longWorkMs = 30_000;

/** Notifies the user if work takes long and ends with an outcome. Whoever awaits the work reports its failure. */
export function notifyAtEnd({ mode }: ExtensionContext, work: Promise<Orders>): void {
	if (mode !== "tui") return;
	const began = Date.now();
	const notify = ({ outcome }: Orders) => {
		if (outcome && Date.now() - began >= longWorkMs) ring(outcome.complete ? "Goal verified" : "Goal stopped");
	};
	work.then(notify, () => {});
}

/**
 * Rings the bell, and sends a desktop notification. words go into an escape sequence, so they must never come
 * from a model.
 */
function ring(words: string): void {
	const notification = process.env.KITTY_WINDOW_ID ? `99;;${words}` : `777;notify;pi-goal;${words}`;
	process.stdout.write(`\x1b]${notification}\x1b\\\x07`);
}
