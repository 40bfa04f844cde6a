// Places the plugin's messages among those that the worker is sent.

import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import { manifest } from "./manifest.ts";

export type AgentMessage = ContextEvent["messages"][number];

export function workerMessage(content: string) {
	return { customType: manifest.customType, content, display: false };
}

/** Puts the goal right after a compaction's summary. recap is called only if there is one. */
export async function withRecap(messages: AgentMessage[], recap: () => Promise<string>) {
	const at = messages.findIndex((message) => message.role === "compactionSummary");
	const summary = messages[at];
	const text = summary && (await recap());
	if (!text) return undefined;
	const restated: AgentMessage = { role: "custom", ...workerMessage(text), timestamp: summary.timestamp };
	return { messages: messages.toSpliced(at + 1, 0, restated) };
}
