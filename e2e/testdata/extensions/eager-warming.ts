// Asks for every warming of the cache, and counts the decisions. Pi's timer starts with a request, and Pi gives up
// warming if it fires before there is any reply. So a decision waits here until the first reply's cost is recorded.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	const replied = Promise.withResolvers<void>();
	let decisions = 0;
	pi.on("tool_execution_start", () => replied.resolve());
	pi.on("cache_warming_decision", async (_, ctx) => {
		ctx.ui.notify("warming is due");
		await replied.promise;
		ctx.ui.notify(`warming decision ${++decisions}`);
		return { action: "warm" };
	});
}
