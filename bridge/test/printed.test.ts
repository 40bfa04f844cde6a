// The plugin is sent the end of a running command's output, in whole lines.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Printed } from "../printed.ts";

const resultOf = (text: string) => ({ content: [{ type: "text" as const, text }], details: undefined });

test("only the latest output is reported, and none after the command has ended", async (t) => {
	t.mock.timers.enable({ apis: ["setTimeout"] });
	const reported: string[] = [];
	const printed = new Printed({ onOutput: (end) => reported.push(end) });
	printed.update(resultOf("one\n"));
	printed.update(resultOf("one\ntwo\n"));
	t.mock.timers.tick(1000);
	printed.update(resultOf(`${"cut off".repeat(2000)}\nwhole\n`));
	t.mock.timers.tick(1000);
	printed.update(resultOf("last\n"));
	await printed.finish(resultOf("last\n"));
	t.mock.timers.tick(1000);
	assert.deepEqual(reported, ["one\ntwo\n", "\nwhole\n"]);
});
