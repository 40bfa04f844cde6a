// Passes one /goal command to the plugin, and starts the run that it asks for.

import { setImmediate as yieldToPi } from "node:timers/promises";
import { matchesKey } from "@earendil-works/pi-tui";
import { type Attachment, readImages, unexpandedCommand } from "./attachments.ts";
import { manifest } from "./manifest.ts";
import { notifyAtEnd } from "./notify.ts";
import type { SessionParts } from "./parts.ts";
import { withShellFacts } from "./requests.ts";
import { unfinished } from "./runs.ts";
import { settingsOf } from "./settings.ts";
import { activateTool } from "./tool.ts";
import { type Launch, messageOf, type Orders } from "./wire.ts";

/** A healthy plugin answers a pause within milliseconds. */
const stopTimeoutMs = 1000;

/** text is what follows the command's name. */
export async function runCommand(session: SessionParts, text: string, attachment: Attachment): Promise<void> {
	const { ctx, plugin } = session;
	const typed = `/${manifest.command.name} ${text}`;
	// Pi's own Esc reaches only a run, and an audit can take place without one.
	const unsubscribe = ctx.ui.onTerminalInput((key) => {
		if (matchesKey(key, "escape") && ctx.isIdle()) plugin.interrupt();
		return undefined;
	});
	const done = sendAndObey(session, text, typed, attachment)
		.catch((error) => session.obey({ refusal: `/goal failed: ${messageOf(error)}.` }, typed))
		.finally(unsubscribe);
	// The terminal holds back the next command until this one returns, and that next command may be a pause.
	if (ctx.mode !== "tui") await done;
}

async function sendAndObey(session: SessionParts, text: string, typed: string, attachment: Attachment): Promise<void> {
	const { ctx, plugin, output } = session;
	plugin.revive();
	const params = () => commandParams(session, text);
	const isStop = manifest.command.stops.includes(text.trim().toLowerCase());
	const answer = isStop ? sendStop(session, params) : plugin.request<Orders>("command/run", params);
	notifyAtEnd(ctx, answer);
	const { launch, ...orders } = await answer;
	session.obey(orders, typed);
	if (attachment.text && !launch?.prompt && !orders.refusal) {
		output.warn("The piped input or attached file was not used, because only a new goal takes one.");
	}
	if (launch && !session.closed) await startRun(session, launch, attachment);
}

function commandParams(session: SessionParts, text: string): object {
	const { pi, ctx, runs } = session;
	return withShellFacts(session, {
		text,
		dir: ctx.cwd,
		idle: runs.idle,
		canAsk: ctx.hasUI,
		toolAvailable: pi.getAllTools().some((tool) => tool.name === manifest.tool.name),
		noBash: pi.getActiveTools().includes("powershell") && !pi.getActiveTools().includes("bash"),
		...settingsOf(pi, ctx),
	});
}

/** If the plugin hangs, the run is aborted without it, and the restarted plugin stores the stop. */
async function sendStop(session: SessionParts, params: () => unknown): Promise<Orders> {
	const { ctx, plugin, runs } = session;
	const timeout = setTimeout(() => {
		if (!runs.current || session.closed) return;
		plugin.restart();
		ctx.abort();
	}, stopTimeoutMs);
	try {
		return await plugin.requestWithRetry<Orders>("command/run", params);
	} finally {
		clearTimeout(timeout);
	}
}

/** Without a user interface, this also waits for the run to end, and prints its outcome. */
async function startRun(
	{ pi, ctx, runs, output }: SessionParts,
	launch: Launch,
	{ text, images }: Attachment,
): Promise<void> {
	const named = await readImages(launch.images ?? []);
	for (const path of named.unread) output.warn(`${path} cannot be read as an image, so no model is shown it.`);
	const command = unexpandedCommand(pi, launch.prompt ?? "");
	if (command) output.warn(`${command} is no skill or prompt template of Pi's own, so it stays plain text.`);
	activateTool(pi);
	const run = await runs.launch(launch, { text, images: [...images, ...named.images] });
	const { refusal } = await run.started;
	if (ctx.hasUI) return;
	const { outcome } = await run.settled;
	await yieldToPi(); // Pi is still announcing that the run has settled, and would drop a next prompt.
	output.conclude((!refusal && outcome) || unfinished);
}
