// Tells the user, in the way that each of Pi's modes allows.

import { writeSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { manifest } from "./manifest.ts";
import { drawPanel, renderMarkdown, wrapNotice } from "./render.ts";
import type { Card, Outcome, Screen } from "./wire.ts";

export interface Output {
	show(screen: Screen): void;
	progress(text: string): void;
	card(card: Card): void;
	say(text: string, isMarkdown?: boolean): void;
	warn(text: string): void;
	/** Shows the reason, and puts the typed command back into the editor if there is an empty one. */
	refuse(reason: string, typed?: string): void;
	conclude(outcome: Outcome): void;
	close(): void;
}

export function outputFor(ctx: ExtensionContext): Output {
	return ctx.hasUI ? interactive(ctx) : headless(ctx.mode === "print");
}

function interactive({ ui, mode }: ExtensionContext): Output {
	const key = manifest.customType;
	let status = "";
	const setStatus = (next: string) => {
		if (next !== status) ui.setStatus(key, next || undefined);
		status = next;
	};
	return {
		show({ status, panel, told }) {
			if (mode === "tui") {
				// The terminal shows the state in one place: the panel, or else the footer.
				const lines = told ? null : panel;
				setStatus(lines ? "" : status);
				ui.setWidget(key, lines ? (_, theme) => drawPanel(lines, theme) : undefined);
				return;
			}
			setStatus(status);
			ui.setWidget(
				key,
				panel?.map((line) => line.text),
			);
		},
		progress: (text) => setStatus(`goal: ${text}`),
		card({ title, body }) {
			// The terminal draws the entry itself.
			if (mode !== "tui") ui.notify(body ? `${title}\n${body}` : title, "info");
		},
		say(text, isMarkdown) {
			const layOut = isMarkdown ? renderMarkdown : wrapNotice;
			ui.notify(mode === "tui" ? layOut(text, process.stdout.columns) : text, "info");
		},
		warn: (text) => ui.notify(text, "warning"),
		refuse(reason, typed) {
			ui.notify(reason, "error");
			if (typed && !ui.getEditorText()) ui.setEditorText(typed);
		},
		conclude() {},
		close() {
			this.show({ status: "", panel: null });
		},
	};
}

/**
 * Pi prints its last message and sets its exit code after a command returns, so our text and code wait until the
 * process exits.
 */
function headless(printsText: boolean): Output {
	let finalText = "";
	let exitCode: number | undefined;
	let ending: string | undefined;
	const printEnding = () => {
		if (ending) console.error(ending);
		ending = undefined;
	};
	const finish = (code: number, text?: string) => {
		if (exitCode === undefined) {
			process.once("exit", (piCode) => {
				if (piCode <= 1) process.exitCode = exitCode; // A higher code means that a signal ended Pi.
				writeAll(finalText);
			});
		}
		exitCode = code;
		if (text && printsText) finalText += `${text}\n`;
	};
	let building = false;
	return {
		show() {},
		progress(text) {
			if (!building) console.error(`pi-goal: ${text}`);
			building = true;
		},
		card({ title, body, print }) {
			if (!printsText || print === "nothing") return;
			printEnding();
			if (print === "ending") ending = title;
			else console.error(body && print === "whole" ? `${title}\n${body}` : title);
		},
		say(text) {
			if (!printsText) console.error(text);
			finish(exitCode ?? 0, text);
		},
		warn: (text) => console.error(`Warning: ${text}`),
		refuse(reason) {
			console.error(reason);
			finish(1);
		},
		conclude({ complete, text }) {
			ending = undefined;
			finish(complete ? 0 : 1, text);
		},
		close: printEnding,
	};
}

function writeAll(text: string): void {
	for (let rest = Buffer.from(text); rest.length > 0; ) {
		try {
			rest = rest.subarray(writeSync(1, rest));
		} catch (error) {
			if (Object(error).code !== "EAGAIN") return; // Only a full pipe is worth waiting for.
		}
	}
}
