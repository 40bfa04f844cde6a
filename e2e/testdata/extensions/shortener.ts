// Pipes every bash command into tail, whose exit code Pi then reports.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.on("tool_call", ({ toolName, input }) => {
		if (toolName === "bash") Object(input).command = `{ ${Object(input).command}\n} 2>&1 | tail -n 200`;
	});
}
