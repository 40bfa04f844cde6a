// What the modules that serve a session may use of it. session.ts creates and owns all of these.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Branch } from "./branch.ts";
import type { Conversation } from "./model.ts";
import type { Output } from "./output.ts";
import type { Plugin } from "./plugin.ts";
import type { Runs } from "./runs.ts";
import type { Shell } from "./shell.ts";
import type { Display, Orders } from "./wire.ts";

export interface SessionParts {
	readonly pi: ExtensionAPI;
	readonly ctx: ExtensionContext;
	readonly output: Output;
	readonly shell: Shell;
	readonly runs: Runs;
	readonly plugin: Plugin;
	readonly conversation: Conversation;
	/** It is replaced when the user moves in the session's tree, so read it again after any wait. */
	readonly branch: Branch;
	readonly closed: boolean;
	/** Carries out the orders that need no run. typed is the command to give back to the user if it was refused. */
	obey(orders: Orders, typed?: string): void;
	/** Shows the plugin's state, and follows its instructions until it sends the next. */
	show(display: Display): void;
	/** Never throws, because an entry that has just been stored counts whether or not the file can be repaired. */
	repairFile(): void;
}
