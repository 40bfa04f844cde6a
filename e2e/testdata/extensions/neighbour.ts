// Stands in for extensions that wake the worker, spend money, or choose the tools. NEIGHBOUR says which.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const usage = {
	input: 1,
	output: 1,
	cacheRead: 0,
	cacheWrite: 0,
	totalTokens: 2,
	cost: { input: 20, output: 0, cacheRead: 0, cacheWrite: 0, total: 20 },
};

export default function (pi: ExtensionAPI) {
	const message = { customType: "neighbour", content: "The background job has finished.", display: true };
	pi.registerCommand("wake", { handler: async () => pi.sendMessage(message, { triggerTurn: true }) });
	pi.registerTool({
		name: "delegate",
		label: "delegate",
		description: "Has another model do some work.",
		parameters: { type: "object", properties: { hidden: { type: "boolean" } } },
		execute: async (_id, params) => ({
			content: [{ type: "text", text: "Done." }],
			...(Object(params).hidden ? { details: { results: [{ usage }] } } : { details: undefined, usage }),
		}),
	});
	switch (process.env.NEIGHBOUR) {
		case "follow-up":
			pi.on("agent_end", (_, ctx) => {
				if (!ctx.signal?.aborted) pi.sendUserMessage("Keep going.", { deliverAs: "followUp" });
			});
			break;
		case "preset":
			pi.on("before_agent_start", () => pi.setActiveTools(["read", "bash", "write"]));
			break;
		case "rival":
			pi.registerCommand("goal", { description: "Another goal command", handler: async () => {} });
			break;
	}
}
