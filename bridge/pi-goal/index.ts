// What Pi loads, and lists under the name of this folder. Every module costs
// start-up time, so this one registers from the manifest and loads the rest only when it is needed.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { isOurs, manifest } from "../manifest.ts";
import type { Session } from "../session.ts";
import type { Data } from "../wire.ts";

const oldestPi = "1.9.1";

/** Pi's renderers cannot be async, so this module is loaded by the `require` that Pi's loader provides. */
const render = (): typeof import("../render.ts") => require("../render.ts");

export default function register(pi: ExtensionAPI): void {
	if (VERSION.localeCompare(oldestPi, "en", { numeric: true }) < 0) {
		registerRefusal(pi);
		return;
	}
	if (!isFirstCopy(pi)) return;
	let context: ExtensionContext | undefined;
	let session: Promise<Session> | undefined;
	const use = (ctx: ExtensionContext) => {
		session ??= import("../session.ts").then(({ Session }) => new Session(pi, ctx));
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
		handler: async (text, ctx) => (await import("../input.ts")).onCommand({ pi, ctx, use, refuse }, text),
		getArgumentCompletions: async (typed) => (await import("../complete.ts")).complete(typed, context),
	});
	pi.on("input", async (event, ctx) => {
		const mayBeCommand = event.source !== "extension" && event.text.includes(`/${manifest.command.name}`);
		const isHandled = mayBeCommand && (await (await import("../input.ts")).onInput({ pi, ctx, use, refuse }, event));
		return { action: isHandled ? "handled" : "continue" };
	});

	pi.registerEntryRenderer<Data>(manifest.customType, (...args) => render().drawEntry(...args));
	pi.registerTool({
		...manifest.tool,
		parameters: manifest.tool.parameters as object,
		label: manifest.tool.name,
		defaultActive: false,
		executionMode: "sequential",
		// The plugin repairs and validates the arguments itself, so they are wrapped in an object that always passes
		// Pi's validation.
		prepareArguments: (sent) => {
			const actions = manifest.tool.parameters.properties.action.enum;
			return { action: actions.find((action) => action === Object(sent).action) ?? actions[0], sent };
		},
		execute: async (_id, params, signal, _update, ctx) => (await use(ctx)).callTool(Object(params).sent, signal, ctx),
		renderCall: (sent, theme) => render().drawCall(sent, theme),
		renderResult: (...args) => render().drawResult(...args),
	});
}

/** Refuses a command before there is a session. Without a terminal, Pi then exits 1. */
function refuse(ctx: ExtensionContext, reason: string): void {
	if (ctx.hasUI) {
		ctx.ui.notify(reason, "error");
		return;
	}
	console.error(reason);
	process.exitCode = 1;
}

/** Pi refuses to start if two copies, such as an installed one and a checkout, register the tool. */
function isFirstCopy(pi: ExtensionAPI): boolean {
	const probe = { answered: false };
	pi.events.emit("pi-goal:roll-call", probe);
	pi.events.on("pi-goal:roll-call", (later) => void Object.assign(Object(later), { answered: true }));
	return !probe.answered;
}

/** Uses nothing that an older Pi lacks. */
function registerRefusal(pi: ExtensionAPI): void {
	const reason = `pi-goal needs Pi ${oldestPi} or later, and this is ${VERSION}. Update Pi to use /goal.`;
	pi.registerCommand(manifest.command.name, {
		description: reason,
		handler: async (_, ctx) => refuse(ctx, reason),
	});
}
