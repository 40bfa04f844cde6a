// Draws entries, tool calls and the panel. No line is ever wider than the
// terminal, which would crash Pi, and no text reaches it as an escape sequence.

import { stripVTControlCharacters } from "node:util";
import {
	type CustomEntry,
	type EntryRenderOptions,
	getMarkdownTheme,
	type Theme,
} from "@earendil-works/pi-coding-agent";
import { type Component, Markdown, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { leadOf } from "./labels.ts";
import { manifest } from "./manifest.ts";
import { type Data, type Screen, type Tone, textOf } from "./wire.ts";

const tones: unknown[] = ["muted", "accent", "success", "warning", "error"] satisfies Tone[];
const collapsedLines = 2;
const noticePadding = 2;
/** A call of plan names at most this many tasks. The plugin gives a larger plan a card that lists them. */
const namedTasks = 2;

type Paint = (text: string) => string;

function plain(text: unknown): string {
	return stripVTControlCharacters(String(text))
		.replaceAll("\t", "  ")
		.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, "");
}

function component(render: (width: number) => string[]): Component {
	let drawn = { width: -1, lines: [] as string[] };
	return {
		render(width) {
			if (drawn.width !== width)
				drawn = { width, lines: render(width).map((line) => truncateToWidth(line, width, "…")) };
			return drawn.lines;
		},
		invalidate() {
			drawn.width = -1;
		},
	};
}

/** Wraps text for one of Pi's notices, which would otherwise wrap a value back to the left edge. */
export function wrapNotice(text: string, terminalWidth: number): string {
	return wrap(text, terminalWidth - noticePadding, (row) => row).join("\n");
}

/** Renders Markdown for one of Pi's notices. */
export function renderMarkdown(text: string, terminalWidth: number): string {
	const markdown = new Markdown(plain(text), 0, 0, getMarkdownTheme(), undefined, { renderLatex: false });
	return markdown.render(terminalWidth - noticePadding).join("\n");
}

/** Wraps each line under its own indentation, or under the value of a labelled field. */
function wrap(text: unknown, width: number, paint: Paint, margin = ""): string[] {
	return plain(text)
		.split("\n")
		.flatMap((line) => {
			const lead = leadOf(line, width);
			const rows = wrapTextWithAnsi(line.slice(lead.length), Math.max(width - margin.length - lead.length, 1));
			return rows.map((row, i) => margin + paint((i === 0 ? lead : " ".repeat(lead.length)) + row));
		});
}

export function drawEntry(entry: CustomEntry<Data>, options: EntryRenderOptions, theme: Theme) {
	const card = entry.data?.card;
	if (!card || !tones.includes(card.tone)) return undefined;
	const details = [
		card.body,
		card.more && (options.expanded ? card.more : `(${options.keyText("app.tools.expand")} for details)`),
	].filter(Boolean);
	return component((width) => [
		...wrap(card.title, width, (text) => theme.fg(card.tone, text), " "),
		...details.flatMap((detail) => wrap(detail, width, (text) => theme.fg("muted", text), "   ")),
	]);
}

export function drawPanel(panel: NonNullable<Screen["panel"]>, theme: Theme): Component {
	return component(() => panel.map((line) => ` ${theme.fg(line.tone, plain(line.text))}`));
}

export function drawCall(sent: unknown, theme: Theme): Component {
	const { action, id, tasks, check } = Object(sent);
	const ids = Array.isArray(tasks) ? tasks.map((task) => task?.id) : [];
	const planned = ids.length > namedTasks ? `${ids.length} tasks` : ids.join(", ");
	const words = [action, id, planned, check].filter((word) => word && typeof word !== "object");
	const summary = plain(words.join(" ").slice(0, 500)).replaceAll("\n", " ");
	return component(() => [`${theme.fg("toolTitle", theme.bold(manifest.tool.name))} ${theme.fg("accent", summary)}`]);
}

export function drawResult(
	result: { content: { type: string; text?: string }[]; details?: unknown },
	{ expanded }: { expanded: boolean },
	theme: Theme,
	context: { keyText(binding: "app.tools.expand"): string },
): Component {
	const paint: Paint = (text) => theme.fg("toolOutput", text);
	const { shown } = Object(result.details);
	return component((width) => {
		if (typeof shown === "string" && !expanded) return shown ? wrap(shown, width, paint) : [];
		const rows = wrap(textOf(result.content), width, paint);
		if (expanded || rows.length <= collapsedLines + 1) return rows;
		const hint = `… ${rows.length - collapsedLines} more lines (${context.keyText("app.tools.expand")})`;
		return [...rows.slice(0, collapsedLines), theme.fg("muted", hint)];
	});
}
