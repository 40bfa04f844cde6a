// Registers the scripted server once more, as the provider "added".

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	const cost = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };
	pi.registerProvider("added", {
		baseUrl: process.env.SCRIPTED_URL,
		apiKey: "none",
		api: "openai-completions",
		models: [
			{ id: "critic", name: "critic", reasoning: false, input: ["text"], cost, contextWindow: 99_000, maxTokens: 4000 },
		],
	});
}
