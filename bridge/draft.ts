// Blocks Pi's tools that write files while the goal is a draft.
// They stay listed, because removing them would change the start of the prompt and lose the provider's cache.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const writingTools = ["edit", "write"];

const reason =
	"The goal is a draft, so no file may change until the user types /goal accept. Do not change it in another way. " +
	"Look, and call the goal tool with action propose. For other work, the user can type /goal pause.";

export class DraftGuard {
	#pi: ExtensionAPI;
	#unsubscribe: (() => void) | undefined;

	constructor(pi: ExtensionAPI) {
		this.#pi = pi;
	}

	set(isOn: boolean): void {
		if (isOn) {
			this.#unsubscribe ??= this.#pi.on("tool_call", ({ toolName }) =>
				writingTools.includes(toolName) ? { block: true, reason } : undefined,
			);
			return;
		}
		this.#unsubscribe?.();
		this.#unsubscribe = undefined;
	}
}
