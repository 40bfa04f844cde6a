// Registers a virtual model, which has no limits of its own and sends every request to the judge.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.registerVirtualModel({
		provider: "router",
		id: "auto",
		name: "Auto",
		route(_request, ctx) {
			const model = ctx.modelRegistry.find("scripted", "judge");
			if (!model) throw new Error("there is no judge");
			return { model, thinkingLevel: "off" };
		},
	});
}
