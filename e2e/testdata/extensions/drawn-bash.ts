// Registers bash again only to draw it differently. Pi's own code still runs the commands.

import { createBashToolDefinition, type ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";

export default function (pi: ExtensionAPI) {
	pi.registerTool({
		...createBashToolDefinition(process.cwd()),
		renderCall: ({ command }) => new Text(`> ${command}`, 0, 0),
	});
}
