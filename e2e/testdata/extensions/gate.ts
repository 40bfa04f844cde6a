// A permission gate: it blocks commands that say "forbidden", and with BLOCK_ALL every tool.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.on("tool_call", (event) => ({
		block: Boolean(process.env.BLOCK_ALL) || (event.toolName === "bash" && /forbidden/.test(`${event.input.command}`)),
		reason: "The gate forbids that",
	}));
}
