// Replaces the word s3cret in every tool result. Pi then drops the result's structured content, with its exit code.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI) {
	pi.on("tool_result", ({ content }) => ({
		content: content.map((part) =>
			part.type === "text" ? { ...part, text: part.text.replaceAll("s3cret", "[redacted]") } : part,
		),
	}));
}
