// What the plugin declares, as `pi-goal manifest` has written it. Pi loads this module at start-up.

import { readFileSync } from "node:fs";
import type { CustomEntry, SessionEntry } from "@earendil-works/pi-coding-agent";
import type { Manifest } from "./wire.ts";

export const manifest: Manifest = JSON.parse(readFileSync(new URL("../manifest.json", import.meta.url), "utf8"));

export function isOurs(entry: SessionEntry): entry is CustomEntry {
	return entry.type === "custom" && entry.customType === manifest.customType;
}
