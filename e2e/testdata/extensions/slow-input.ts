// Holds every prompt back until input.log exists.

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.on("input", async () => {
		while (!existsSync("input.log")) await sleep(10);
	});
}
