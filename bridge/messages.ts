// Places the plugin's messages among those that the worker is sent.

import type { AssistantMessage, ImageContent, Message, UserMessage } from "@earendil-works/pi-ai";
import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import { manifest } from "./manifest.ts";

export type AgentMessage = ContextEvent["messages"][number];

export function workerMessage(content: string) {
	return { customType: manifest.customType, content, display: false };
}

export interface Recap {
	text: string;
	/** The images that came with the objective. */
	images: ImageContent[];
}

/** Restates the goal right after a compaction's summary. recap is called only if there is such a summary. */
export async function withRecap(messages: AgentMessage[], recap: () => Promise<Recap>) {
	const at = messages.findIndex((message) => message.role === "compactionSummary");
	const summary = messages[at];
	if (!summary) return undefined;
	const { text, images } = await recap();
	if (!text) return undefined;
	const content = images.length > 0 ? [{ type: "text" as const, text }, ...images] : text;
	const restated: AgentMessage = { role: "custom", ...workerMessage(text), content, timestamp: summary.timestamp };
	return { messages: messages.toSpliced(at + 1, 0, restated) };
}

type Parts = Exclude<UserMessage["content"], string>;

const userRoles: string[] = ["user", "custom", "bashExecution", "branchSummary", "compactionSummary"];

const isOurs = (message: AgentMessage) => message.role === "custom" && message.customType === manifest.customType;

const saysSomething = (part: AssistantMessage["content"][number]) =>
	part.type === "toolCall" || (part.type === "text" && part.text.trim() !== "");

/** Pi does not send on a reply that failed. Some of its adapters also leave out one that is blank, or only thinking. */
const isDropped = ({ stopReason, content }: AssistantMessage) =>
	stopReason === "error" || stopReason === "aborted" || !content.some(saysSomething);

/**
 * Keeps two user messages from following one another, which some chat templates refuse.
 * toModel is Pi's conversion of its own kinds of message.
 *
 * Adjacent user messages are joined. If a dropped reply stood between two, a short reply is put in its place instead:
 * the first message has already been sent, and changing it would lose the provider's cache.
 */
export function withoutTwoUserMessages(messages: AgentMessage[], toModel: (messages: AgentMessage[]) => Message[]) {
	if (!messages.some(isOurs)) return { messages };
	const replacements = new Map<AgentMessage, AgentMessage[]>();
	const groups: AgentMessage[][] = [];
	let group: AgentMessage[] | undefined;
	let dropped: AssistantMessage | undefined;
	for (const message of messages) {
		if (message.role === "assistant" && isDropped(message)) {
			dropped = message;
		} else if (message.role === "assistant" || message.role === "toolResult") {
			group = undefined;
		} else if (userRoles.includes(message.role)) {
			if (group && dropped) replacements.set(dropped, [inPlaceOf(dropped)]);
			if (!group || dropped) {
				group = [];
				groups.push(group);
			}
			group.push(message);
			dropped = undefined;
		}
	}
	for (const neighbours of groups.filter((neighbours) => neighbours.length > 1)) {
		for (const message of neighbours) {
			replacements.set(message, message === neighbours[0] ? [joined(toModel(neighbours))] : []);
		}
	}
	return { messages: messages.flatMap((message) => replacements.get(message) ?? [message]) };
}

function inPlaceOf(dropped: AssistantMessage): AssistantMessage {
	const content = [{ type: "text" as const, text: "(This reply was interrupted.)" }];
	return { ...dropped, content, stopReason: "stop", errorMessage: undefined, responseId: undefined };
}

function joined(messages: Message[]): UserMessage {
	const content: Parts = [];
	for (const message of messages.filter((message) => message.role === "user")) {
		const parts: Parts =
			typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
		const [first, ...rest] = parts;
		// Some providers join the parts of a message with nothing between them.
		const needsGap = content.length > 0 && first?.type === "text";
		content.push(...(needsGap ? [{ ...first, text: `\n\n${first.text}` }, ...rest] : parts));
	}
	return { role: "user", content, timestamp: messages[0]?.timestamp ?? 0 };
}
