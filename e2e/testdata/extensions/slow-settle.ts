// Holds Pi between a round's end and the next one's start, until settle.log exists.

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.on("agent_before_settle", async () => {
		while (!existsSync("settle.log")) await sleep(10);
	});
}
