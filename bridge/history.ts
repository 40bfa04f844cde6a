// What was said and done on the current branch, as the evaluator may see it.

import type { ImageContent } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { readingTools } from "./calls.ts";
import { isOurs, manifest } from "./manifest.ts";
import { textOf } from "./wire.ts";

/** The type of the entry that stands just before a message which an extension sent as the user. */
export const extensionMark = `${manifest.customType}-extension-message`;

// The sizes are in characters. A step that is requested by itself has the larger limit.
const maxText = 64_000;
const maxSingleStep = 4_000_000;
const maxWord = 2000;
const maxPrior = 40;
/** A longer reply may be a plan, even if the worker said more before the user answered. */
const maxRemark = 2000;

/** A message if it has a role, and otherwise a tool call with its result. */
interface Step {
	role?: "user" | "assistant" | "extension" | "summary";
	name: string;
	arguments?: unknown;
	result: string;
	isError: boolean;
	images?: ImageContent[];
}

export class History {
	#steps: Step[] = [];
	/** Calls that did nothing but use the goal tool. */
	#goalToolCalls = new Set<Step>();
	/** How many steps came before this goal was set, and how many before the previous goal was. */
	#stepsBeforeGoal = 0;
	#stepsBeforePreviousGoal = 0;

	/** since is the number of the entry that set the goal. */
	constructor(branch: SessionEntry[], since: number) {
		const sent = new Map<string, unknown>();
		let lastGoalAt = 0;
		let marked = false;
		for (const entry of branch) {
			if (entry.type === "custom" && entry.customType === extensionMark) marked = true;
			if (entry.type === "compaction") this.#addMessage("summary", entry.summary);
			if (isOurs(entry) && Object(entry.data).type === "set") {
				if (Object(entry.data).seq === since) {
					this.#stepsBeforePreviousGoal = lastGoalAt;
					this.#stepsBeforeGoal = this.#steps.length;
				}
				lastGoalAt = this.#steps.length;
			}
			if (entry.type !== "message") continue;
			const { message } = entry;
			if (message.role === "user") {
				const parts = typeof message.content === "string" ? [] : message.content;
				this.#addMessage(
					marked ? "extension" : "user",
					textOf(message.content),
					parts.filter((part) => part.type === "image"),
				);
				marked = false;
			} else if (message.role === "assistant") {
				const text = textOf(message.content).trim();
				if (text) this.#addMessage("assistant", text);
				for (const part of message.content) if (part.type === "toolCall") sent.set(part.id, part.arguments);
			} else if (message.role === "toolResult") {
				const { toolName: name, toolCallId, content, isError } = message;
				const step = { name, arguments: sent.get(toolCallId) ?? {}, result: textOf(content), isError };
				this.#steps.push(step);
				if (name === manifest.tool.name || callsOnlyOurTool(message)) this.#goalToolCalls.add(step);
			}
		}
	}

	#addMessage(role: Step["role"], text: string, images?: ImageContent[]): void {
		this.#steps.push({ role, name: "", result: text, isError: false, images });
	}

	/** The message that set the goal is the last step before it. */
	get #opening(): Step | undefined {
		const step = this.#steps[this.#stepsBeforeGoal - 1];
		return step?.role === "user" || step?.role === "extension" ? step : undefined;
	}

	get images(): ImageContent[] {
		return this.#opening?.images ?? [];
	}

	/** queued is what the user has typed that is not on the branch yet. */
	talk(queued: string[]) {
		const since = this.#steps.slice(this.#stepsBeforeGoal);
		const said = (role: Step["role"]) => since.filter((step) => step.role === role).map((step) => step.result);
		const calls = since.filter((step) => !step.role);
		return {
			userMessages: [...said("user"), ...queued].map((text) => shortened(text)),
			extensionMessages: said("extension").map((text) => shortened(text)),
			lastReply: shortened(this.#closingReply(since)),
			calls: calls.length,
			otherCalls: calls.filter((step) => !this.#goalToolCalls.has(step)).length,
			readingCalls: calls.filter((step) => readingTools.includes(step.name)).length,
			opening: shortened(this.#opening?.result ?? ""),
			images: this.images.length,
			prior: this.#prior(),
			steps: this.#steps.length,
			stepsBefore: this.#stepsBeforeGoal,
		};
	}

	/**
	 * Returns the worker's last message, unless it called another tool than ours after it: then that message was not
	 * its answer.
	 */
	#closingReply(steps: Step[]): string {
		const last = steps.findLast((step) => step.role === "assistant" || (!step.role && !this.#goalToolCalls.has(step)));
		return last?.role ? last.result : "";
	}

	/**
	 * Lists, latest first, the user's messages between the previous goal and this one, the replies that they answer,
	 * other long replies, and the last summary.
	 */
	#prior() {
		const prior: { role: Step["role"]; text: string; step: number }[] = [];
		let isAnswered = true; // The goal itself answers the last reply.
		let hasSummary = false;
		for (let step = this.#stepsBeforeGoal - 1; step > this.#stepsBeforePreviousGoal; step--) {
			const { role, result } = this.#steps[step - 1] as Step;
			const isConversation = role === "user" || (role === "assistant" && (isAnswered || result.length > maxRemark));
			if ((isConversation && prior.length < maxPrior) || (role === "summary" && !hasSummary)) {
				prior.push({ role, text: shortened(result), step });
			}
			if (role === "user" || role === "assistant") isAnswered = role === "user";
			if (role === "summary") hasSummary = true;
		}
		return prior;
	}

	steps(from: number, count: number) {
		const limit = count === 1 ? maxSingleStep : maxText;
		return this.#steps.slice(from, from + count).map(({ role, name, arguments: sent, result, isError }) => ({
			role,
			name,
			arguments: role ? "" : shortened(JSON.stringify(sent), limit),
			result: shortened(result, limit),
			isError,
		}));
	}
}

/** The images of the message that set the branch's latest goal. */
export function openingImages(branch: SessionEntry[]): ImageContent[] {
	const set = branch.findLastIndex((entry) => isOurs(entry) && Object(entry.data).type === "set");
	const opening = branch.findLast((entry, i) => i < set && entry.type === "message" && entry.message.role === "user");
	if (opening?.type !== "message" || opening.message.role !== "user") return [];
	const { content } = opening.message;
	return typeof content === "string" ? [] : content.filter((part) => part.type === "image");
}

/** A tool such as codemode calls others. Pi lists those on its result. */
function callsOnlyOurTool(result: object): boolean {
	const { calls } = Object(Object(result).nestedCalls);
	if (!Array.isArray(calls)) return false;
	// The commands that the goal tool itself runs are listed too, with an ID under its own.
	const ours = calls.filter((call) => call.name === manifest.tool.name).map((call) => String(call.id));
	return (
		ours.length > 0 && calls.every((call) => ours.some((id) => call.id === id || String(call.id).startsWith(`${id}/`)))
	);
}

function shortened(text: string, limit = maxText): string {
	if (text.length <= limit) return text;
	// The word on either side of the cut is dropped, because the plugin could not recognise half of a secret.
	const start = text.slice(0, limit / 2);
	const head = start.slice(0, -maxWord) + start.slice(-maxWord).replace(/\S+$/, "");
	const end = text.slice(-limit / 2);
	const tail = end.slice(0, maxWord).replace(/^\S+/, "") + end.slice(maxWord);
	return `${head}\n(cut here)\n${tail}`;
}
