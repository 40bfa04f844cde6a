// The plugin sees its own entries with the spend before each, and can append only in order.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Branch } from "../branch.ts";
import { assistant, chain, ours, result, user } from "./entries.ts";

/** Returns a branch over entries, to which the test may add, or from which it may take. */
function open(entries: object[]): Branch {
	const sessionManager = {
		getBranch: () => chain(...entries),
		getEntries: () => chain(...entries),
		getEntry: (id: string) => chain(...entries).find((entry) => entry.id === id),
		getLeafEntry: () => chain(...entries).at(-1),
		getLeafId: () => chain(...entries).at(-1)?.id ?? null,
	};
	const appendEntry = (customType: string, data: unknown) => void entries.push({ type: "custom", customType, data });
	return new Branch(1, { appendEntry } as ExtensionAPI, { sessionManager } as ExtensionContext);
}

const spends = assistant("", {
	usage: { input: 90, output: 10, cacheWrite: -5, cacheRead: 1000, cost: { total: 0.5 } },
});

test("each entry has the totals before it", () => {
	const page = open([spends, ours(1), spends, { type: "compaction" }]).page(0);
	assert.deepEqual(page.entries[0]?.meter, {
		input: 90,
		output: 10,
		cacheWrite: 0,
		cost: 0.5,
		compactions: 0,
		at: 1000,
	});
	assert.deepEqual(page.meter, { input: 180, output: 20, cacheWrite: 0, cost: 1, compactions: 1, at: 4000 });
});

test("an entry is refused out of order, or on another branch", () => {
	const entries = [user("Fix it"), ours(1)];
	const branch = open(entries);
	assert.throws(() => branch.append(1, { seq: 3 }), /number 2, not 3/);
	assert.throws(() => branch.append(2, { seq: 2 }), /another branch/);
	assert.equal(branch.append(1, { seq: 2 }).at, 3000);
	entries.pop();
	assert.throws(() => branch.append(1, { seq: 3 }), /another branch/);
});

test("a branch that has lost its beginning says so", () => {
	assert.equal(open([{ ...ours(2), parentId: "lost" }]).page(0).severed, true);
	assert.equal(open([ours(1)]).page(0).severed, false);
});

test("a run is unfinished until the worker ends its turn", () => {
	const run = [assistant("", { stopReason: "toolUse" }), ours(1), result("goal")];
	assert.equal(open(run).unfinished, true);
	assert.equal(open([...run, assistant("Done.")]).unfinished, false);
});
