// Stands in for a provider that holds a connection open for each session, until that session's resources are freed.

import { registerSessionResourceCleanup } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.on("session_start", (_, ctx) => {
		registerSessionResourceCleanup((session) => ctx.ui.notify(`freed ${session}`));
	});
}
