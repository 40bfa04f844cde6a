// What comes with a /goal beside its text: piped input, files named before it, images, skills and templates.

import { readFile } from "node:fs/promises";
import type { ImageContent } from "@earendil-works/pi-ai";
import { detectSupportedImageMimeTypeFromFile, type ExtensionAPI, resizeImage } from "@earendil-works/pi-coding-agent";

export interface Attachment {
	text: string;
	images: ImageContent[];
}

/** Reads the images that the plugin has named. unread lists the paths that could not be read as images. */
export async function readImages(paths: string[]): Promise<{ images: ImageContent[]; unread: string[] }> {
	const images: ImageContent[] = [];
	const unread: string[] = [];
	for (const path of paths) {
		const type = await detectSupportedImageMimeTypeFromFile(path).catch(() => null);
		const image = type && (await resizeImage(await readFile(path), type));
		if (image) images.push({ type: "image", data: image.data, mimeType: image.mimeType });
		else unread.push(path);
	}
	return { images, unread };
}

/** Whether the objective begins with a skill or a prompt template. Any other command must stay plain text. */
export function isExpandable(pi: ExtensionAPI, objective: string): boolean {
	const name = /^\/(\S+)/.exec(objective)?.[1];
	const commands = pi.getCommands().filter((command) => command.name === name);
	return commands.length > 0 && commands.every((command) => command.source !== "extension");
}

/**
 * Returns the objective's first word if it looks like a command that Pi will not expand: an unknown skill, or an
 * extension's.
 */
export function unexpandedCommand(pi: ExtensionAPI, objective: string): string | undefined {
	const word = /^\/\S+/.exec(objective)?.[0];
	if (!word || isExpandable(pi, word)) return undefined;
	const looksLikeCommand = word.startsWith("/skill:") || pi.getCommands().some(({ name }) => `/${name}` === word);
	return looksLikeCommand ? word : undefined;
}
