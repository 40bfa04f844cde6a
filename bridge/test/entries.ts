// Builds the entries of a session, as Pi stores them.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";

export const user = (content: string) => ({ type: "message", message: { role: "user", content } });
export const ours = (seq: number, type = "planned") => ({ type: "custom", customType: "pi-goal", data: { seq, type } });

export function assistant(text: string, more: object = {}) {
	return {
		type: "message",
		message: { role: "assistant", content: [{ type: "text", text }], stopReason: "stop", ...more },
	};
}

export function result(toolName: string, text = "", more: object = {}) {
	return {
		type: "message",
		message: { role: "toolResult", toolName, content: [{ type: "text", text }], isError: false, ...more },
	};
}

/** Numbers the entries from 1, and makes each the child of the one before it. */
export function chain(...entries: object[]): SessionEntry[] {
	const linked = entries.map((entry, i) => ({
		id: String(i + 1),
		parentId: i === 0 ? null : String(i),
		timestamp: new Date((i + 1) * 1000).toISOString(),
		...entry,
	}));
	return linked as SessionEntry[];
}
