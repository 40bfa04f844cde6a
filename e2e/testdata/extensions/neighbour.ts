// Stands in for extensions that wake the worker, spend money, choose the tools or gate commands. NEIGHBOUR says which.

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
	pi.registerCommand("wake-as-user", { handler: async () => pi.sendUserMessage(message.content) });
	const usePreset = () => pi.setActiveTools(["read", "bash", "write"]);
	pi.registerCommand("preset", { handler: async () => usePreset() });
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
		case "early-follow-up": {
			const stop = pi.on("tool_result", () => {
				stop();
				pi.sendMessage(message, { deliverAs: "followUp", triggerTurn: true });
			});
			break;
		}
		case "preset":
			pi.on("before_agent_start", usePreset);
			break;
		case "preset-in-run":
			pi.on("tool_result", usePreset);
			break;
		case "allow-list":
			pi.on("tool_call", ({ toolName, input }) => ({
				block: toolName === "bash" && !/^node [^\n;|&]*$/.test(String(Object(input).command)),
				reason: "That needs approval",
			}));
			break;
		case "rival":
			pi.registerCommand("goal", { description: "Another goal command", handler: async () => {} });
			break;
	}
}
