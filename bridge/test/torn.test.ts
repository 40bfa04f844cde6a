// An entry that Pi has written right behind a torn one gets its own line.

import assert from "node:assert/strict";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { TornLines } from "../torn.ts";

const entry = (id: string) =>
	JSON.stringify({ type: "message", id, message: { content: [{ type: "text", text: "né" }] } });

test("wherever a write was torn, only that entry is lost", (t) => {
	const folder = mkdtempSync(join(tmpdir(), "torn-"));
	t.after(() => rmSync(folder, { recursive: true }));
	const file = join(folder, "session.jsonl");
	const torn = Buffer.from(entry("torn"));
	for (let length = 1; length <= torn.length; length++) {
		writeFileSync(file, `${entry("a")}\n`);
		const lines = new TornLines(file);
		appendFileSync(file, `${entry("b")}\n`);
		appendFileSync(file, torn.subarray(0, length));
		assert.equal(lines.repair(), false);
		appendFileSync(file, `${entry("c")}\n${entry("d")}\n`);
		assert.equal(lines.repair(), true);
		const whole = readFileSync(file, "utf8")
			.split("\n")
			.filter((line) => line.endsWith('"}]}}'));
		assert.deepEqual(whole, ["a", "b", "c", "d"].map(entry));
	}
});

test("a session without a file needs no repair", () => {
	assert.equal(new TornLines(undefined).repair(), false);
});
