// Pi's settings for goals, and the files that they should have come from.

import { join } from "node:path";
import {
	CONFIG_DIR_NAME,
	type ExtensionAPI,
	type ExtensionContext,
	getAgentDir,
} from "@earendil-works/pi-coding-agent";
import { manifest } from "./manifest.ts";

export function settingsOf(pi: ExtensionAPI, ctx: ExtensionContext) {
	return {
		settings: Object(pi.getSettings())[manifest.command.name],
		settingsFiles: [
			{ path: join(getAgentDir(), "settings.json"), trusted: true },
			{ path: join(ctx.cwd, CONFIG_DIR_NAME, "settings.json"), trusted: ctx.isProjectTrusted() },
		],
	};
}
