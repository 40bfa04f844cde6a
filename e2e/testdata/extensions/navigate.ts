// RPC has no /tree and no /reload, so these commands call what the terminal's do.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.registerCommand("go", { handler: async (entryId, ctx) => void (await ctx.navigateTree(entryId)) });
	pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
}
