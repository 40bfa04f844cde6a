// The plugin is restarted within a bound, is never left hanging, and may take its time to clean up.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Connection } from "../connection.ts";
import { manifest } from "../manifest.ts";
import { Plugin } from "../plugin.ts";

const folder = mkdtempSync(join(tmpdir(), "pi-goal-bridge-"));
after(() => rmSync(folder, { recursive: true }));

/** Writes a program that runs onRequest for each line of its input. That has `id`, `method`, `params` and `send`. */
function program(name: string, onRequest: string, atEnd = ""): string {
	const path = join(folder, name);
	const source = `#!${process.execPath}
		const fs = require("node:fs");
		const send = (message) => fs.writeSync(1, JSON.stringify(message) + "\\n");
		fs.writeFileSync(__filename + ".pid", String(process.pid));
		require("node:readline").createInterface(process.stdin)
			.on("line", (line) => { const { id, method, params, ...reply } = JSON.parse(line); ${onRequest} })
			.on("close", () => { ${atEnd} });`;
	writeFileSync(path, source, { mode: 0o700 });
	return path;
}

async function eventually(holds: () => boolean): Promise<void> {
	while (!holds()) await sleep(20);
}

function isRunning(path: string): boolean {
	try {
		return process.kill(Number(readFileSync(`${path}.pid`, "utf8")), 0);
	} catch {
		return false;
	}
}

describe("a connection", { concurrency: true, timeout: 60_000 }, () => {
	test("serves the plugin's requests, and keeps a line separator within its line", async () => {
		const asks = program(
			"asks",
			`method ? send({ id: 7, method: "echo", params: "a\\u2028b" }) : send({ id: 1, ...reply });`,
		);
		const connection = new Connection(asks, { echo: (text: string) => text }, () => {});
		assert.equal(await connection.request("go", {}), "a\u2028b");
		connection.close("done");
	});

	test("fails every request if the plugin prints anything else", async () => {
		const connection = new Connection(program("prints", `console.log("hello");`), {}, () => {});
		await assert.rejects(connection.request("go", {}), /does not speak JSON-RPC/);
		await assert.rejects(connection.request("again", {}), /does not speak JSON-RPC/);
	});

	test("lets a plugin that answers clean up for longer than Pi waits", async () => {
		const waitsForGo = `setInterval(() => fs.existsSync(__filename + ".go") && (fs.writeFileSync(__filename + ".done", ""), process.exit()), 20);`;
		const slow = program("slow", "send({ id, result: {} });", waitsForGo);
		const connection = new Connection(slow, {}, () => {});
		await connection.request("ping", {});
		await connection.end("quit");
		writeFileSync(`${slow}.go`, "");
		await eventually(() => !isRunning(slow));
		assert.ok(existsSync(`${slow}.done`));
	});

	test("kills one that does not answer", async () => {
		const hung = program("hung", `if (method === "first") send({ id, result: {} });`, "setInterval(() => {}, 1000);");
		const connection = new Connection(hung, {}, () => {});
		await connection.request("first", {});
		await connection.end("quit");
		await eventually(() => !isRunning(hung));
	});
});

function start(binary: string) {
	process.env.PI_GOAL_BIN = binary;
	const opened: boolean[] = [];
	const branch = (restarted: boolean) => opened.push(restarted);
	return { opened, plugin: new Plugin({ handlers: {}, branch, progress() {}, gaveUp() {} }) };
}

test("a plugin that keeps dying is restarted five times", async () => {
	const { plugin, opened } = start(
		program("dies", `method === "work" ? process.exit(3) : send({ id, result: params });`),
	);
	await assert.rejects(
		plugin.requestWithRetry("work", () => ({})),
		/after 5 restarts, .* exit code 3/,
	);
	assert.deepEqual(opened, [false, true, true, true, true, true]);
});

test("a plugin of another version is refused", async () => {
	const { plugin } = start(
		program("other", `send({ id, result: { protocol: ${manifest.protocol}, version: "9.9.9" } });`),
	);
	await assert.rejects(
		plugin.request("work", () => ({})),
		/version mismatch: .* is 9.9.9/,
	);
});

test("a binary that is not there is named", async () => {
	await assert.rejects(
		start(join(folder, "absent")).plugin.request("work", () => ({})),
		/PI_GOAL_BIN names .*absent/,
	);
});
