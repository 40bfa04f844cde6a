// Asks the evaluator through Pi's model registry, in the way that Pi makes its own requests.

import {
	type Api,
	type AssistantMessage,
	type Context,
	cleanupSessionResources,
	type ImageContent,
	isContextOverflow,
	isRetryableAssistantError,
	type Message,
	type Model,
	retryAssistantCall,
	type SimpleStreamOptions,
	type Tool,
	type ToolChoice,
} from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, SettingsManager } from "@earendil-works/pi-coding-agent";
import { type ModelRequest, textOf } from "./wire.ts";

/** The longest delay that a timer takes, which Pi too uses for "no timeout". */
const noTimeoutMs = 2 ** 31 - 1;
/** Pi does not retry a spent quota, but --retry is meant to wait for one. */
const spentQuota = /\b(402|429)\b|quota|credit|billing|usage limit/i;

const nameOf = (model: Model<Api>) => `${model.provider}/${model.id}`;

function usableModels(ctx: ExtensionContext): Model<Api>[] {
	const models = ctx.modelRegistry.getAvailable();
	// A model given with --model need not be in the registry.
	return ctx.model && ctx.modelRegistry.hasConfiguredAuth(ctx.model)
		? [ctx.model, ...models.filter((model) => ctx.model && nameOf(model) !== nameOf(ctx.model))]
		: models;
}

export function listModels(pi: ExtensionAPI, ctx: ExtensionContext) {
	const blocksImages = SettingsManager.inMemory(pi.getSettings()).getBlockImages();
	return {
		current: ctx.model ? nameOf(ctx.model) : "",
		models: usableModels(ctx).map((model) => ({
			name: nameOf(model),
			window: model.contextWindow,
			maxOutput: model.maxTokens,
			priced: model.cost.input + model.cost.output > 0,
			images: model.input.includes("image") && !blocksImages,
		})),
	};
}

export interface Question {
	request: ModelRequest;
	images: ImageContent[];
	signal: AbortSignal;
	/** Called with every reply, also one that is then retried. */
	record(reply: AssistantMessage): void;
}

export async function askModel(pi: ExtensionAPI, ctx: ExtensionContext, { request, images, signal, record }: Question) {
	const model = usableModels(ctx).find((candidate) => nameOf(candidate) === request.model);
	if (!model) throw new Error(`Pi has no model ${request.model} with credentials`);
	const settings = SettingsManager.inMemory(pi.getSettings());
	const provider = settings.getProviderRetrySettings();
	const isWorkersModel = ctx.model !== undefined && nameOf(ctx.model) === request.model;
	const ownLevel = isWorkersModel ? undefined : pi.getSettings().modelThinkingLevels?.[request.model];
	const level = ownLevel ?? pi.getThinkingLevel();
	const reasoning = model.reasoning && level !== "off" ? level : undefined;
	const options = {
		signal,
		sessionId: request.session,
		maxTokens: request.maxOutput || undefined,
		reasoning,
		thinkingBudgets: settings.getThinkingBudgets(),
		transport: settings.getTransport(),
		timeoutMs: (provider.timeoutMs ?? settings.getHttpIdleTimeoutMs()) || noTimeoutMs,
		maxRetries: provider.maxRetries,
		maxRetryDelayMs: provider.maxRetryDelayMs,
		// Pi's type names only the choices that every API has, and its adapters pass the others on.
		toolChoice: (request.requireCall ? requiringCall(model.api, reasoning !== undefined) : undefined) as ToolChoice,
	};
	const messages = request.messages.map((message, i) => toPi(message, i === 0 ? images : []));
	const constrainedSampling: Tool["constrainedSampling"] = { type: "json_schema", strict: "prefer" };
	const tools = request.tools.map((tool) => ({ ...tool, constrainedSampling }));
	const context = { systemPrompt: request.system, messages, tools };
	let tokens = 0;
	let cost = 0;
	const attempt = async () => {
		const reply = await streamOnce(ctx, model, context, options);
		record(reply);
		tokens += reply.usage.input + reply.usage.cacheWrite + reply.usage.output;
		cost += reply.usage.cost.total;
		return reply;
	};
	const reply = await retryAssistantCall(attempt, settings.getRetrySettings(), signal);
	return { ...fromPi(reply, model), tokens, cost };
}

/** Returns the tool choice that forces a tool call, if the API has one. Anthropic's models accept none while they think. */
function requiringCall(api: Api, thinks: boolean): string | undefined {
	if (/^(anthropic|bedrock)-/.test(api)) return thinks ? undefined : "any";
	if (api.startsWith("google-")) return "any";
	return /openai-|^mistral-|^pi-/.test(api) ? "required" : undefined;
}

/**
 * Tracks the evaluator's current conversation, so that it can be ended. A connection left open for it would keep
 * Pi from exiting.
 */
export class Conversation {
	#session: string | undefined;

	/** Notes a request, and ends any earlier conversation. */
	continue(session: string | undefined): void {
		if (session !== this.#session) this.end();
		this.#session = session;
	}

	end(): void {
		// Without an ID, Pi would also free what the worker's session holds.
		if (this.#session) cleanupSessionResources(this.#session);
		this.#session = undefined;
	}
}

/** Gives up on a stream that falls silent, which not every provider's client does by itself. */
async function streamOnce(
	ctx: ExtensionContext,
	model: Model<Api>,
	context: Context,
	options: SimpleStreamOptions & { signal: AbortSignal; timeoutMs: number },
): Promise<AssistantMessage> {
	const timeout = new AbortController();
	const silence = setTimeout(() => timeout.abort(), options.timeoutMs);
	try {
		const signal = AbortSignal.any([options.signal, timeout.signal]);
		const stream = ctx.modelRegistry.streamSimple(model, context, { ...options, signal });
		for await (const _ of stream) silence.refresh();
		const reply = await stream.result();
		if (!timeout.signal.aborted) return reply;
		return {
			...reply,
			stopReason: "error",
			errorMessage: `timed out: it sent nothing for ${options.timeoutMs / 1000} seconds`,
		};
	} finally {
		clearTimeout(silence);
	}
}

function toPi(
	{ text = "", call, isError = false, raw }: ModelRequest["messages"][number],
	images: ImageContent[],
): Message {
	if (raw) return raw as AssistantMessage;
	const common = { content: [{ type: "text" as const, text }, ...images], timestamp: Date.now() };
	if (call) return { role: "toolResult", toolCallId: call.id, toolName: call.name, isError, ...common };
	return { role: "user", ...common };
}

function fromPi(reply: AssistantMessage, model: Model<Api>) {
	const failed = reply.stopReason === "error" || reply.stopReason === "aborted";
	return {
		text: textOf(reply.content),
		calls: reply.content.filter((part) => part.type === "toolCall"),
		error: failed ? reply.errorMessage || reply.stopReason : undefined,
		failure: failureOf(reply, model),
		raw: reply,
	};
}

function failureOf(reply: AssistantMessage, model: Model<Api>) {
	if (isContextOverflow(reply, model.contextWindow)) return "overflow";
	if (reply.stopReason === "length") return "cut";
	if (reply.stopReason !== "error") return undefined;
	return isRetryableAssistantError(reply) || spentQuota.test(reply.errorMessage ?? "") ? "transient" : "lasting";
}
