// /speak TEXT sends a message in the user's name, as extensions may.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.registerCommand("speak", { handler: async (text) => pi.sendUserMessage(text) });
}
