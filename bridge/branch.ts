// The current branch of Pi's session, as the plugin may see it: its own
// entries, and the usage between them.

import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { isOurs, manifest } from "./manifest.ts";
import type { Data, Meter, Stamp } from "./wire.ts";

const pageSize = 1000;

type Entry = Stamp & { data: unknown };

export class Branch {
	readonly token: number;
	#pi: ExtensionAPI;
	#sessions: ExtensionContext["sessionManager"];
	#lastReadId: string | null = null;
	#entries: Entry[] = [];
	#seq = 0;
	/** Whether the branch has lost its beginning: its first entry has a parent that Pi could not read. */
	#severed = false;
	#meter: Meter = { input: 0, cacheWrite: 0, output: 0, cost: 0, compactions: 0, at: 0 };

	constructor(token: number, pi: ExtensionAPI, ctx: ExtensionContext) {
		this.token = token;
		this.#pi = pi;
		this.#sessions = ctx.sessionManager;
	}

	meter(): Meter {
		this.#catchUp();
		return { ...this.#meter };
	}

	page(from: number) {
		const meter = this.meter();
		const more = from + pageSize < this.#entries.length;
		return { entries: this.#entries.slice(from, from + pageSize), more, severed: this.#severed, meter };
	}

	append(token: number, data: Data): Stamp {
		if (token !== this.token || !this.#catchUp()) throw new Error("the entry is meant for another branch");
		if (data.seq !== this.#seq + 1) throw new Error(`the next entry is number ${this.#seq + 1}, not ${data.seq}`);
		this.#pi.appendEntry(manifest.customType, data);
		this.#catchUp();
		const { at, meter } = this.#entries.at(-1) as Entry;
		return { at, meter };
	}

	/** Whether the branch ends in the middle of the run that wrote our last entry. */
	get unfinished(): boolean {
		const since = this.#entriesAfter(isOurs).flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
		const hasEnded = since.some(
			(message) => message.role === "user" || (message.role === "assistant" && message.stopReason !== "toolUse"),
		);
		return !hasEnded && this.#lastReplyUsedTools();
	}

	#lastReplyUsedTools(): boolean {
		let entry = this.#sessions.getLeafEntry();
		while (entry && !(entry.type === "message" && entry.message.role === "assistant")) {
			entry = entry.parentId ? this.#sessions.getEntry(entry.parentId) : undefined;
		}
		return entry?.type === "message" && entry.message.role === "assistant" && entry.message.stopReason === "toolUse";
	}

	/** Returns the entries that follow the last one that matches, oldest first. */
	#entriesAfter(matches: (entry: SessionEntry) => boolean): SessionEntry[] {
		const path: SessionEntry[] = [];
		let entry = this.#sessions.getLeafEntry();
		while (entry && !matches(entry)) {
			path.push(entry);
			entry = entry.parentId ? this.#sessions.getEntry(entry.parentId) : undefined;
		}
		return path.reverse();
	}

	/** Reads the entries that were added since the last call, and reports whether Pi's leaf is still on this branch. */
	#catchUp(): boolean {
		const fresh =
			this.#lastReadId === null
				? this.#sessions.getBranch()
				: this.#entriesAfter((entry) => entry.id === this.#lastReadId);
		const parent = fresh[0] ? fresh[0].parentId : this.#sessions.getLeafId();
		if (this.#lastReadId === null) this.#severed = Boolean(parent) && this.#sessions.getEntries().some(isOurs);
		else if (parent !== this.#lastReadId) return false;
		for (const entry of fresh) this.#record(entry);
		return true;
	}

	#record(entry: SessionEntry): void {
		this.#lastReadId = entry.id;
		if (isOurs(entry)) {
			this.#entries.push({ at: timeOf(entry), meter: { ...this.#meter }, data: entry.data ?? null });
			const { seq } = Object(entry.data);
			if (Number.isSafeInteger(seq) && seq > 0) this.#seq = seq;
			return;
		}
		const { usage } = Object(entry.type === "message" ? entry.message : entry);
		if (!usage && entry.type !== "compaction") return;
		const meter = this.#meter;
		meter.input += Math.trunc(amount(usage?.input));
		meter.cacheWrite += Math.trunc(amount(usage?.cacheWrite));
		meter.output += Math.trunc(amount(usage?.output));
		meter.cost += amount(usage?.cost?.total);
		meter.compactions += Number(entry.type === "compaction");
		// A branch's summary is written when the user goes back, so the time since its parent was no work.
		if (entry.type !== "branch_summary") meter.at = Math.max(meter.at, timeOf(entry));
	}
}

const amount = (value: unknown) => (typeof value === "number" && value > 0 ? value : 0);
const timeOf = (entry: SessionEntry) => Date.parse(entry.timestamp) || 0;
