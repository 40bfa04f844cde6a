// Completes what follows /goal: control words, flags and model names. The grammar comes from the manifest.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { manifest } from "./manifest.ts";
import type { Word } from "./wire.ts";

export function complete(typed: string, ctx: ExtensionContext | undefined): AutocompleteItem[] | null {
	const [, before = "", last = ""] = /^(.*[\s=])?([^\s=]*)$/s.exec(typed) ?? [];
	const matches = candidates(before, last.toLowerCase(), ctx);
	// With the list open, Enter would pick from it instead of sending the command.
	if (matches.length === 0 || matches.some((word) => word.name === last)) return null;
	return matches.map(({ name, value, description }) => ({
		value: `${before}${name} `,
		label: value ? `${name} ${value}` : name,
		description,
	}));
}

function candidates(before: string, last: string, ctx: ExtensionContext | undefined): Word[] {
	const { words, flags, beforeFlag } = manifest.command;
	const previous = before.replace(/[\s=]+$/, "");
	if (flags.some((flag) => flag.completion === "models" && previous.endsWith(flag.name))) {
		return (ctx?.modelRegistry.getAvailable() ?? [])
			.map((model) => ({ name: `${model.provider}/${model.id}`, description: model.name }))
			.filter((model) => model.name.toLowerCase().includes(last));
	}
	const command = last.startsWith("-") && new RegExp(beforeFlag, "i").exec(before);
	if (command) {
		const verb = command[1]?.toLowerCase() ?? "set";
		return flags.filter((flag) => flag.verbs?.includes(verb) && flag.name.startsWith(last));
	}
	return before === "" ? words.filter((word) => word.name.startsWith(last)) : [];
}
