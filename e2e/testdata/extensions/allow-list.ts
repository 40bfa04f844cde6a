// A permission gate: it allows only bash commands that begin with one of the prefixes in ALLOWED, separated by |.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	const prefixes = (process.env.ALLOWED ?? "").split("|").filter(Boolean);
	pi.on("tool_call", ({ toolName, input }) => ({
		block: toolName === "bash" && !prefixes.some((prefix) => String(Object(input).command).startsWith(prefix)),
		reason: "That is not on the allow-list",
	}));
}
