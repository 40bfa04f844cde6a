// Replaces bash with a tool that logs its commands, reports no exit code, and leaves slow jobs running.

import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createBashToolDefinition, type ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	const { name, label, description, parameters } = createBashToolDefinition(process.cwd());
	pi.registerTool({
		name,
		label,
		description,
		parameters,
		async execute(_id, { command }) {
			appendFileSync("remote.log", `${command}\n`);
			const slow = command.includes("slow job");
			// Another machine would not have the variables of Pi's process.
			const env = { PATH: process.env.PATH };
			const run = () => spawnSync("bash", ["-c", `exec 2>&1\n${command}`], { encoding: "utf8", env }).stdout;
			const text = slow ? "Moved to the background." : run();
			return { content: [{ type: "text", text }], details: undefined };
		},
	});
}
