// Passes the worker's calls of the goal tool to the plugin.

import type { ExtensionAPI, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { manifest } from "./manifest.ts";
import type { SessionParts } from "./parts.ts";
import { untilAborted, withShellFacts } from "./requests.ts";
import { messageOf, type ToolReply } from "./wire.ts";

const aborted: ToolReply = { text: "This was aborted, and has no result.", isError: true };

export function activateTool(pi: ExtensionAPI): void {
	const active = pi.getActiveTools();
	if (!active.includes(manifest.tool.name)) pi.setActiveTools([...active, manifest.tool.name]);
}

export async function callTool(
	session: SessionParts,
	sent: unknown,
	signal: AbortSignal | undefined,
	ctx: ExtensionToolContext,
) {
	const ask = () =>
		session.plugin.request<ToolReply>("tool/call", () => withShellFacts(session, { arguments: sent })).catch(failed);
	const reply = await session.shell.within(ctx, () => untilAborted(session, ask, signal));
	const { text, isError, shown } = reply ?? aborted;
	return {
		content: [{ type: "text" as const, text }],
		details: shown === undefined ? undefined : { shown },
		isError,
	};
}

function failed(error: unknown): ToolReply {
	const shown = `The goal plugin failed: ${messageOf(error)}.`;
	return { text: `${shown} Check with status what was stored, and try once more.`, isError: true, shown };
}
