// What Pi loads. It registers from the manifest, and loads the rest of the
// bridge only once a goal is used or found.

import { type ExtensionAPI, type ExtensionContext, VERSION } from "@earendil-works/pi-coding-agent";
import { drawCall, drawEntry, drawResult } from "./render.ts";
import type { Session } from "./session.ts";
import { type Data, isOurs, manifest } from "./wire.ts";

const oldestPi = "1.9.1";

export default function register(pi: ExtensionAPI): void {
	if (VERSION.localeCompare(oldestPi, "en", { numeric: true }) < 0) {
		registerRefusal(pi);
		return;
	}
	if (!isFirstCopy(pi)) return;
	let context: ExtensionContext | undefined;
	let session: Promise<Session> | undefined;
	const use = (ctx: ExtensionContext) => {
		session ??= import("./session.ts").then(({ Session }) => new Session(pi, ctx));
		return session;
	};
	const followBranch = async (ctx: ExtensionContext) => {
		context = ctx;
		if (session) await (await session).reopen();
		else if (ctx.sessionManager.getEntries().some(isOurs)) await use(ctx);
	};

	pi.on("session_start", (_, ctx) => followBranch(ctx));
	pi.on("session_tree", (_, ctx) => followBranch(ctx));
	pi.on("session_shutdown", async () => {
		const closing = session;
		session = undefined;
		await (await closing)?.close();
	});

	pi.registerCommand(manifest.command.name, {
		description: manifest.command.description,
		handler: async (text, ctx) => (await use(ctx)).command(text),
		getArgumentCompletions: async (typed) => (await import("./complete.ts")).complete(typed, context),
	});
	// Pi takes only a space for the end of a command's name.
	const otherSpace = new RegExp(`^/${manifest.command.name}[^\\S ]`);
	pi.on("input", async (event, ctx) => {
		if (event.source === "extension" || !otherSpace.test(event.text)) return { action: "continue" };
		await (await use(ctx)).command(event.text.replace(otherSpace, ""));
		return { action: "handled" };
	});

	pi.registerEntryRenderer<Data>(manifest.customType, drawEntry);
	pi.registerTool({
		...manifest.tool,
		parameters: manifest.tool.parameters as object,
		label: manifest.tool.name,
		defaultActive: false,
		executionMode: "sequential",
		// The plugin repairs and validates what was sent, so Pi is shown something that passes.
		prepareArguments: (sent) => {
			const actions = manifest.tool.parameters.properties.action.enum;
			return { action: actions.find((action) => action === Object(sent).action) ?? actions[0], sent };
		},
		execute: async (_id, params, signal, _update, ctx) => (await use(ctx)).callTool(Object(params).sent, signal, ctx),
		renderCall: drawCall,
		renderResult: drawResult,
	});
}

/** Pi refuses to start if two copies, such as an installed one and a checkout, register the tool. */
function isFirstCopy(pi: ExtensionAPI): boolean {
	const rollCall = { answered: false };
	pi.events.emit("pi-goal:roll-call", rollCall);
	pi.events.on("pi-goal:roll-call", (call) => void Object.assign(Object(call), { answered: true }));
	return !rollCall.answered;
}

/** Uses nothing that an older Pi lacks. */
function registerRefusal(pi: ExtensionAPI): void {
	const reason = `pi-goal needs Pi ${oldestPi} or later, and this is ${VERSION}. Update Pi to use /goal.`;
	pi.registerCommand(manifest.command.name, {
		description: reason,
		handler: async (_, ctx) => {
			if (ctx.hasUI) return ctx.ui.notify(reason, "error");
			console.error(reason);
			process.exitCode = 1;
		},
	});
}
