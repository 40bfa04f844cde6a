// Empties the worker's context during one run, by storing a compaction.
// Pi accepts a compaction from an extension only at the end of a turn or a run.

import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { AgentMessage } from "./messages.ts";
import type { Launch } from "./wire.ts";

export function compaction(summary: string, firstKeptEntryId: string | null = null) {
	return { type: "compaction" as const, summary, firstKeptEntryId };
}

export class FreshContext {
	#pi: ExtensionAPI;
	#ctx: ExtensionContext;
	/** A launch that begins with an empty context, until its compaction is stored. */
	#launch: Launch | undefined;
	#unsubscribe: (() => void) | undefined;

	constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
		this.#pi = pi;
		this.#ctx = ctx;
	}

	/** Whether the context is about to be emptied, so that Pi need not pay for a summary. */
	get isDue(): boolean {
		return this.#unsubscribe !== undefined;
	}

	/** Drops all that comes before the launch's first message. */
	beginWith(launch: Launch, summary: string): void {
		this.#launch = launch;
		const opens = (entry: SessionEntry) =>
			launch.prompt
				? entry.type === "message" && entry.message.role === "user"
				: entry.type === "custom_message" && entry.content === launch.message;
		this.#atTurnEnd(() => compaction(summary, this.#ctx.sessionManager.getBranch().findLast(opens)?.id));
	}

	/** Drops all that comes before the turn under way, once that has ended. The worker has yet to see the turn's results. */
	keepOnlyThisTurn(summary: string): void {
		this.#atTurnEnd((replyId) => compaction(summary, replyId));
	}

	/** Returns a request's messages as they will be once the launch's compaction is stored. */
	shorten(messages: AgentMessage[]): AgentMessage[] {
		return this.#launch ? fromLaunch(messages, this.#launch) : messages;
	}

	close(): void {
		this.#unsubscribe?.();
		this.#unsubscribe = undefined;
		this.#launch = undefined;
	}

	/** Any handler of turn_end makes Pi rebuild the whole context, so this one lasts for one turn. */
	#atTurnEnd(draft: (replyId: string) => ReturnType<typeof compaction>): void {
		this.#unsubscribe?.();
		this.#unsubscribe = this.#pi.on("turn_end", ({ entries, messageEntryId }) => {
			this.close();
			return { entries: [...entries, draft(messageEntryId)] };
		});
	}
}

function fromLaunch(messages: AgentMessage[], { prompt, message: brief, fresh = "" }: Launch): AgentMessage[] {
	const at = messages.findLastIndex((message) =>
		prompt ? message.role === "user" : message.role === "custom" && message.content === brief,
	);
	const first = messages[at];
	if (!first) return messages;
	const summary = { role: "compactionSummary" as const, summary: fresh, tokensBefore: 0, timestamp: first.timestamp };
	return [summary, ...messages.slice(at)];
}
