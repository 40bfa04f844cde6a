// Empties the context before each further round, with a compaction entry for which Pi fires no event.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.on("agent_before_settle", ({ entries }) => ({
		entries: [{ type: "compaction", summary: "Nothing is remembered.", firstKeptEntryId: null }, ...entries],
	}));
}
