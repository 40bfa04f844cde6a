// Calls the user back to the terminal when a long run ends.

import type { Orders } from "./wire.ts";

const longRunMs = 30_000;

/** Rings the bell, and sends the desktop notification that the terminal understands. Its words are fixed, so no model's text gets in. */
export async function notifyAtEnd(settled: Promise<Orders>): Promise<void> {
	const began = Date.now();
	const { outcome } = await settled;
	if (!outcome || Date.now() - began < longRunMs) return;
	const words = outcome.complete ? "Goal verified" : "Goal stopped";
	const notification = process.env.KITTY_WINDOW_ID ? `99;;${words}` : `777;notify;pi-goal;${words}`;
	process.stdout.write(`\x1b]${notification}\x1b\\\x07`);
}
