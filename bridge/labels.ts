// Finds where a line's value begins, so that a long value can be wrapped under itself. docs/protocol.md gives the layout.

import { manifest } from "./manifest.ts";

const paddedLabel = /^\S+(?: \S+){0,2} {2,}/;

/** Returns a line's indentation, followed by its label if it has one that leaves room for the value. */
export function leadOf(line: string, width: number): string {
	const text = line.replace(/^ +/, "");
	const indentation = " ".repeat(line.length - text.length);
	const wideLabel = manifest.wideLabels.map((label) => `${label} `).find((label) => text.startsWith(label));
	const withLabel = indentation + (wideLabel ?? paddedLabel.exec(text)?.[0] ?? "");
	return withLabel.length < width / 2 ? withLabel : indentation;
}
