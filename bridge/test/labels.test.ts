// A long value is wrapped under itself, and prose under its indentation.

import assert from "node:assert/strict";
import { test } from "node:test";
import { leadOf } from "../labels.ts";

test("a label ends at two spaces, or is one that the manifest lists", () => {
	assert.equal(leadOf("Old tests  2 were edited", 80), "Old tests  ");
	assert.equal(leadOf("  Not proven The tests were not run", 80), "  Not proven ");
});

test("prose has no label, and a narrow terminal has no room for one", () => {
	assert.equal(leadOf("  The worker is asked for a command", 80), "  ");
	assert.equal(leadOf("Old tests  2 were edited", 20), "");
});
