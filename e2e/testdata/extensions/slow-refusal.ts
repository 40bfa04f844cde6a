// Stands in for a user who leaves a permission prompt open for REFUSE_AFTER milliseconds, and then refuses.
// With REFUSE_IF, bash is allowed for as long as the file of that name does not exist.

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	const { REFUSE_AFTER: delay = "0", REFUSE_IF: marker } = process.env;
	pi.on("tool_call", async ({ toolName }) => {
		if (toolName !== "bash" || (marker && !existsSync(marker))) return undefined;
		await sleep(Number(delay));
		return { block: true, reason: "The user refused that" };
	});
}
