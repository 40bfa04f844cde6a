// Asks the evaluator through Pi's model registry, apart from the session's own requests.

import type { Api, AssistantMessage, Message, Model } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type ModelRequest, textOf } from "./wire.ts";

const defaultSilenceMs = 120_000;
const longestReplyMs = 15 * 60_000;

const nameOf = (model: Model<Api>) => `${model.provider}/${model.id}`;

function usable(ctx: ExtensionContext): Model<Api>[] {
	const models = ctx.modelRegistry.getAvailable();
	// A model given with --model need not be in the registry.
	return ctx.model && ctx.modelRegistry.hasConfiguredAuth(ctx.model)
		? [ctx.model, ...models.filter((model) => ctx.model && nameOf(model) !== nameOf(ctx.model))]
		: models;
}

export function listModels(ctx: ExtensionContext) {
	return {
		current: ctx.model ? nameOf(ctx.model) : "",
		models: usable(ctx).map((model) => ({
			name: nameOf(model),
			window: model.contextWindow,
			maxOutput: model.maxTokens,
			priced: model.cost.input + model.cost.output > 0,
		})),
	};
}

export async function askModel(pi: ExtensionAPI, ctx: ExtensionContext, request: ModelRequest, signal: AbortSignal) {
	const model = usable(ctx).find((candidate) => nameOf(candidate) === request.model);
	if (!model) throw new Error(`Pi has no model ${request.model} with credentials`);
	const { retry, httpIdleTimeoutMs } = pi.getSettings();
	const silenceMs = Number(retry?.provider?.timeoutMs ?? httpIdleTimeoutMs) || defaultSilenceMs;
	const patience = new AbortController();
	const giveUp = (ms: number, why: string) => setTimeout(() => patience.abort(`${why} ${ms / 1000} seconds`), ms);
	const silence = giveUp(Math.min(silenceMs, longestReplyMs), "it sent nothing for");
	const overall = giveUp(longestReplyMs, "it did not finish in");
	try {
		const level = pi.getThinkingLevel();
		const stream = ctx.modelRegistry.streamSimple(
			model,
			{ systemPrompt: request.system, messages: request.messages.map(toPi), tools: request.tools },
			{
				signal: AbortSignal.any([signal, patience.signal]),
				maxTokens: request.maxOutput,
				reasoning: model.reasoning && level !== "off" ? level : undefined,
			},
		);
		for await (const _ of stream) silence.refresh();
		return fromPi(await stream.result(), patience.signal.reason);
	} finally {
		clearTimeout(silence);
		clearTimeout(overall);
	}
}

function toPi({ text = "", call, isError = false, raw }: ModelRequest["messages"][number]): Message {
	if (raw) return raw as AssistantMessage;
	const common = { content: [{ type: "text" as const, text }], timestamp: Date.now() };
	if (call) return { role: "toolResult", toolCallId: call.id, toolName: call.name, isError, ...common };
	return { role: "user", ...common };
}

function fromPi(reply: AssistantMessage, gaveUp: string | undefined) {
	const failed = reply.stopReason === "error" || reply.stopReason === "aborted";
	return {
		text: textOf(reply.content),
		calls: reply.content.filter((part) => part.type === "toolCall"),
		error: failed ? (gaveUp ?? (reply.errorMessage || reply.stopReason)) : undefined,
		raw: reply,
		tokens: reply.usage.input + reply.usage.cacheWrite + reply.usage.output,
		cost: reply.usage.cost.total,
	};
}
