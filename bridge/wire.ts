// The protocol's messages, as docs/protocol.md describes them.

export interface Word {
	name: string;
	value?: string;
	description: string;
	/** The list from which a flag's value can be completed. */
	completion?: "models";
	/** The control words that take a flag. The word "set" stands for a new goal. */
	verbs?: string[];
}

export interface Hello {
	protocol: number;
	version: string;
}

export interface Manifest extends Hello {
	customType: string;
	command: { name: string; description: string; words: Word[]; flags: Word[]; stops: string[]; beforeFlag: string };
	tool: { name: string; description: string; parameters: { properties: { action: { enum: string[] } } } };
	/** The labels that only one space follows, because they fill their column. */
	wideLabels: string[];
}

export type Tone = "muted" | "accent" | "success" | "warning" | "error";

export interface Card {
	tone: Tone;
	title: string;
	body?: string;
	more?: string;
	/** What a run without a terminal prints. By default that is the title. An outcome takes the place of an ending's title. */
	print?: "whole" | "nothing" | "ending";
}

/** The part of an entry's data that a host reads. */
export interface Data {
	seq: number;
	card?: Card;
}

export interface Meter {
	input: number;
	cacheWrite: number;
	output: number;
	cost: number;
	compactions: number;
	at: number;
}

export interface Stamp {
	at: number;
	meter: Meter;
}

export interface Screen {
	status: string;
	panel: { tone: Tone; text: string }[] | null;
	/** The panel only repeats the last card, so it need not be shown. */
	told?: boolean;
}

export interface ToolReply {
	text: string;
	isError: boolean;
	/** What the user is shown in place of the text, which is for the worker. */
	shown?: string;
}

export interface Display extends Screen {
	hasGoal: boolean;
	watch: boolean;
	readOnly?: boolean;
	fresh?: boolean;
	/** The tool calls of each reply are to be reported before they run. */
	reportTools?: boolean;
	/** When the run must be aborted, in Unix milliseconds. */
	deadline?: number;
}

export interface Launch {
	prompt?: string;
	message: string;
	images?: string[];
	fresh?: string;
	ticket: number;
}

export interface Outcome {
	complete: boolean;
	text: string;
}

export interface Orders {
	abort?: boolean;
	refusal?: string;
	editor?: string;
	text?: string;
	/** The text is Markdown, which a terminal should render. */
	markdown?: boolean;
	warning?: string;
	message?: string;
	fresh?: string;
	launch?: Launch;
	outcome?: Outcome;
}

export interface Call {
	tool: string;
	digest: string;
	seconds: number;
	refusal?: string;
	sleeps?: boolean;
}

/** A call that may change files: the one that it writes, or else the text of its arguments. */
export type WritingCall = { path: string } | { text: string };

export interface Dialog {
	title: string;
	text: string;
}

export interface Command {
	script: string;
	dir: string;
	timeout: number;
	gated: boolean;
	/** The same command, with the variables that script exports set apart. */
	bare?: { script: string; env?: Record<string, string> };
	/** What a runner prints when it has finished and waits for changes. */
	prompts?: string[];
}

export interface Result {
	exit: number | null;
	problem?: string;
	output: string;
	/** The beginning of the output is missing. */
	cut?: boolean;
	/** A local file with all of an output that is cut. */
	file?: string;
	/** The output as another extension has changed it. Only this may be stored or shown. */
	filtered?: string;
	/** The command was ended at one of its prompts. */
	waiting?: boolean;
	/** A gate or the user did not let the command begin. */
	refused?: boolean;
	/** The bash tool cannot be reached until the worker calls the goal tool. */
	unreachable?: boolean;
	/** How long the command ran, without any wait for permission. */
	seconds?: number;
}

export interface ModelRequest {
	model: string;
	system: string;
	messages: { text?: string; call?: { id: string; name: string }; isError?: boolean; raw?: unknown }[];
	tools: { name: string; description: string; parameters: object }[];
	maxOutput: number;
	session?: string;
	images?: boolean;
	requireCall?: boolean;
}

export function messageOf(error: unknown): string {
	return error instanceof Error ? error.message : String(error);
}

/** The text parts of a message's content. */
export function textOf(content: string | readonly { type: string; text?: string }[] | undefined): string {
	if (typeof content === "string") return content;
	return (content ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
