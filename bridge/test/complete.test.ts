// What follows /goal is completed, and never the words of an objective.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { complete } from "../complete.ts";

const modelRegistry = { getAvailable: () => [{ provider: "acme", id: "judge", name: "Judge" }] };
const offered = (typed: string) => complete(typed, { modelRegistry } as ExtensionContext)?.map(({ value }) => value);

test("words, flags and models are completed", () => {
	assert.deepEqual(offered("pau"), ["pause "]);
	assert.deepEqual(offered('--check "a b" --prot'), ['--check "a b" --protect ']);
	assert.deepEqual(offered("Resume --cost $5 --tok"), ["Resume --cost $5 --tokens "]);
	assert.deepEqual(offered("--auditor jud"), ["--auditor acme/judge "]);
});

test("a flag is offered only after a dash, and only where the command takes it", () => {
	assert.deepEqual(
		offered("")?.filter((word) => word.startsWith("-")),
		[],
	);
	assert.deepEqual(offered("audit --s"), ["audit --suite "]);
	assert.deepEqual(offered("diff --s"), ["diff --stat "]);
	assert.deepEqual(offered("commit --h"), ["commit --hint "]);
	assert.deepEqual(offered("resume --che"), ["resume --check-timeout "]);
	for (const typed of ["pause --", "--hi", "resume --rebase"]) assert.equal(offered(typed), undefined, typed);
});

test("nothing is offered for a whole word, or within an objective", () => {
	for (const typed of ["pause", "Fix the pau", "Add the flag --prot"]) assert.equal(offered(typed), undefined, typed);
});
