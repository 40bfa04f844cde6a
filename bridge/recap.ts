// Puts the goal right after a compaction's summary, in every request that has one.

import type { ContextEvent } from "@earendil-works/pi-coding-agent";
import { workerMessage } from "./run.ts";

export function withRecap({ messages }: ContextEvent, recap: string) {
	const at = messages.findIndex((message) => message.role === "compactionSummary");
	const summary = messages[at];
	if (!summary || !recap) return undefined;
	return {
		messages: messages.toSpliced(at + 1, 0, { role: "custom", ...workerMessage(recap), timestamp: summary.timestamp }),
	};
}
