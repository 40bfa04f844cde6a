// What Pi loads. It registers from the manifest, and loads the rest of the
// bridge only once a goal is used or found.

import type { ImageContent } from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, parseArgs, VERSION } from "@earendil-works/pi-coding-agent";
import { drawCall, drawEntry, drawResult } from "./render.ts";
import type { Session } from "./session.ts";
import { type Data, isOurs, manifest } from "./wire.ts";

const oldestPi = "1.9.1";
const typedName = `/${manifest.command.name}`;
const isCommand = new RegExp(`^${typedName}(\\s|$)`);

interface Piped {
	/** Standard input, and the files that the command line names with @. */
	piped: string;
	prompt: string;
}

/** Pi joins these to the command line's first prompt with nothing between, so only its arguments tell them apart. */
function splitPiped(text: string, ctx: ExtensionContext): Piped | undefined {
	if (ctx.mode === "rpc" || !text.includes(typedName)) return undefined;
	const { messages } = parseArgs(process.argv.slice(2));
	const prompt = messages[0];
	if (!prompt || messages.includes(text) || !text.endsWith(prompt)) return undefined;
	// In the terminal nothing is piped, and only a file can come first.
	if (ctx.mode === "tui" && !text.startsWith("<file ")) return undefined;
	return { piped: text.slice(0, -prompt.length), prompt };
}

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

	const runPiped = async ({ piped, prompt }: Piped, images: ImageContent[], ctx: ExtensionContext) =>
		(await use(ctx)).command(prompt.replace(isCommand, ""), { text: piped.trim(), images });

	pi.on("session_start", (_, ctx) => followBranch(ctx));
	pi.on("session_tree", (_, ctx) => followBranch(ctx));
	pi.on("session_shutdown", async () => {
		const closing = session;
		session = undefined;
		await (await closing)?.close();
	});

	pi.registerCommand(manifest.command.name, {
		description: manifest.command.description,
		handler: async (text, ctx) => {
			const whole = `${typedName} ${text}`;
			const piped = splitPiped(whole, ctx);
			if (!piped) return (await use(ctx)).command(text);
			// The piped text began with our name, but the command line has a prompt of its own.
			if (isCommand.test(piped.prompt)) return runPiped(piped, [], ctx);
			const settled = Promise.withResolvers<void>();
			const unsubscribe = pi.on("agent_settled", () => settled.resolve());
			pi.sendUserMessage(whole, { expandPromptTemplates: false });
			if (ctx.model && ctx.modelRegistry.hasConfiguredAuth(ctx.model)) await settled.promise;
			unsubscribe();
		},
		getArgumentCompletions: async (typed) => (await import("./complete.ts")).complete(typed, context),
	});
	// Pi misses a command that has anything before it, or a line break after its name.
	pi.on("input", async ({ source, text, images = [] }, ctx) => {
		if (source === "extension") return { action: "continue" };
		const input = splitPiped(text, ctx) ?? { piped: "", prompt: text };
		if (!isCommand.test(input.prompt)) return { action: "continue" };
		const rivals = pi.getCommands().filter(({ name }) => name.startsWith(`${manifest.command.name}:`));
		if (rivals.length > 0) {
			const ours = rivals.find(({ description }) => description === manifest.command.description)?.name;
			refuse(
				ctx,
				`Another extension also has ${typedName}, so Pi has renamed both. Type /${ours} for pi-goal's, or remove one of them.`,
			);
			if (ctx.hasUI) ctx.ui.setEditorText(input.prompt.replace(typedName, `/${ours}`));
			return { action: "handled" };
		}
		const isMissed = input.piped !== "" || !text.startsWith(`${typedName} `);
		if (!isMissed) return { action: "continue" };
		await runPiped(input, images, ctx);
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
	const probe = { answered: false };
	pi.events.emit("pi-goal:roll-call", probe);
	pi.events.on("pi-goal:roll-call", (call) => void Object.assign(Object(call), { answered: true }));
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

function refuse(ctx: ExtensionContext, reason: string): void {
	if (ctx.hasUI) {
		ctx.ui.notify(reason, "error");
		return;
	}
	console.error(reason);
	process.exitCode = 1;
}
