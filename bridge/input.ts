// Works out what is a /goal command, where Pi has joined it to piped input, missed it, or renamed it.

import type { ImageContent } from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, type InputEvent, parseArgs } from "@earendil-works/pi-coding-agent";
import { manifest } from "./manifest.ts";
import type { Session } from "./session.ts";

const typedName = `/${manifest.command.name}`;
const commandStart = new RegExp(`^${typedName}(\\s|$)`);

interface Host {
	pi: ExtensionAPI;
	ctx: ExtensionContext;
	/** Returns the session, and starts it if need be. */
	use(ctx: ExtensionContext): Promise<Session>;
	/** Refuses a command without starting a session. */
	refuse(ctx: ExtensionContext, reason: string): void;
}

interface Input {
	/** Standard input, and the files that the command line names with @. */
	piped: string;
	prompt: string;
}

/** Serves what Pi has taken for our command. text is what follows the command's name. */
export async function onCommand(host: Host, text: string): Promise<void> {
	const whole = `${typedName} ${text}`;
	const input = splitPiped(whole, host.ctx);
	if (!input) return (await host.use(host.ctx)).command(text);
	// The piped text began with our name, but the command line has a prompt of its own.
	if (commandStart.test(input.prompt)) return runCommand(host, input, []);
	return sendAsChat(host, whole);
}

/**
 * Runs a /goal that Pi has missed, because something came before it or a line break after its name. Returns
 * whether it was handled.
 */
export async function onInput(host: Host, { text, images = [] }: InputEvent): Promise<boolean> {
	const input = splitPiped(text, host.ctx) ?? { piped: "", prompt: text };
	if (!commandStart.test(input.prompt)) return false;
	if (refuseIfRenamed(host, input.prompt)) return true;
	const isMissed = input.piped !== "" || !text.startsWith(`${typedName} `);
	if (isMissed) await runCommand(host, input, images);
	return isMissed;
}

/**
 * Separates piped input from the command line's first prompt. Pi joins them with nothing between, so its
 * arguments are read again.
 */
function splitPiped(text: string, ctx: ExtensionContext): Input | undefined {
	if (ctx.mode === "rpc") return undefined;
	const { messages } = parseArgs(process.argv.slice(2));
	const prompt = messages[0];
	if (!prompt || messages.includes(text) || !text.endsWith(prompt)) return undefined;
	// In the terminal nothing is piped, and only a file can come first.
	if (ctx.mode === "tui" && !text.startsWith("<file ")) return undefined;
	return { piped: text.slice(0, -prompt.length), prompt };
}

async function runCommand({ ctx, use }: Host, { piped, prompt }: Input, images: ImageContent[]): Promise<void> {
	const session = await use(ctx);
	await session.command(prompt.replace(commandStart, ""), { text: piped.trim(), images });
}

/**
 * Sends the text as an ordinary prompt and waits for its run. Without credentials no run starts, so it does not
 * wait then.
 */
async function sendAsChat({ pi, ctx }: Host, text: string): Promise<void> {
	const settled = Promise.withResolvers<void>();
	const unsubscribe = pi.on("agent_settled", () => settled.resolve());
	pi.sendUserMessage(text, { expandPromptTemplates: false });
	if (ctx.model && ctx.modelRegistry.hasConfiguredAuth(ctx.model)) await settled.promise;
	unsubscribe();
}

/** If another extension has the same command, Pi renames both and would send this prompt to the model. */
function refuseIfRenamed({ pi, ctx, refuse }: Host, prompt: string): boolean {
	const renamed = pi.getCommands().filter(({ name }) => name.startsWith(`${manifest.command.name}:`));
	if (renamed.length === 0) return false;
	const ours = renamed.find(({ description }) => description === manifest.command.description)?.name;
	const cause = `Another extension also has ${typedName}, so Pi has renamed both.`;
	refuse(ctx, `${cause} Type /${ours} for pi-goal's, or remove one of them.`);
	if (ctx.hasUI) ctx.ui.setEditorText(prompt.replace(typedName, `/${ours}`));
	return true;
}
