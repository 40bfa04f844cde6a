// Lets a test stand in for the plugin. The tool keep hands its context to the bridge's Shell, and /shell takes the
// params of shell/run, or a list of them to run at once. The results, and whether the tool can then be reached, are shown.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Shell } from "../../../bridge/shell.ts";

export default function (pi: ExtensionAPI) {
	const shell = new Shell(pi);
	let running = new AbortController();
	pi.registerTool({
		name: "keep",
		label: "keep",
		description: "Keeps its context.",
		parameters: { type: "object", properties: {} },
		execute: (_id, _params, _signal, _update, ctx) =>
			shell.within(ctx, async () => ({ content: [{ type: "text", text: "Kept." }], details: undefined })),
	});
	pi.registerCommand("shell", {
		async handler(text, ctx) {
			running = new AbortController();
			const run = (params: object) =>
				shell.run({ script: "", dir: ctx.cwd, timeout: 60, gated: true, ...params }, running.signal);
			const results = await Promise.all([JSON.parse(text)].flat().map(run));
			ctx.ui.notify(JSON.stringify({ ...results[0], others: results.slice(1), reachable: shell.reachable }));
		},
	});
	pi.registerCommand("cancel", { handler: async () => running.abort() });
}
