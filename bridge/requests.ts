// Makes requests of the plugin: adds the facts that each must carry, and copes with a plugin that fails or hangs.

import type { SessionParts } from "./parts.ts";
import { messageOf, type Orders } from "./wire.ts";

function withMeter({ branch }: SessionParts, params: object): object {
	return { ...params, meter: branch.meter() };
}

/** Completes the parameters of a request that may run a check. */
export function withShellFacts(session: SessionParts, params: object): object {
	const { replaced, reachable } = session.shell;
	return { ...withMeter(session, params), shellReplaced: replaced, shellReachable: reachable };
}

/** Asks a question that has no parameters. If the plugin cannot answer, the result is fallback. */
export function askOr<R>(session: SessionParts, method: string, fallback: R): Promise<R> {
	return session.plugin.requestWithRetry<R>(method, () => withMeter(session, {})).catch(() => fallback);
}

/** Reports a step of a run. It never rejects: a failure comes back as orders. */
export async function report(
	session: SessionParts,
	method: string,
	params: object,
	signal?: AbortSignal,
): Promise<Orders> {
	// A gate comes with every turn, but runs a check only if the run is prolonged. The shell's facts cost a walk
	// over Pi's tools.
	const runsNoCheck = "prolonged" in params && !params.prolonged;
	const allParams = () => (runsNoCheck ? withMeter(session, params) : withShellFacts(session, params));
	const ask = () =>
		session.plugin.requestWithRetry<Orders>(method, allParams).catch((error): Orders => {
			// Without the plugin no budget is enforced, so a goal's run must stop. Ordinary chat may go on.
			const abort = session.runs.current?.launched && !signal?.aborted && method !== "run/settled";
			return abort ? { abort, refusal: `The goal's run was stopped: ${messageOf(error)}.` } : {};
		});
	return (await untilAborted(session, ask, signal)) ?? {};
}

/** Returns the answer, or undefined as soon as the signal aborts, even if the plugin hangs. */
export async function untilAborted<R>(
	{ plugin }: SessionParts,
	ask: () => Promise<R>,
	signal: AbortSignal | undefined,
): Promise<R | undefined> {
	if (signal?.aborted) return undefined;
	const aborted = Promise.withResolvers<undefined>();
	const interrupt = () => {
		plugin.interrupt();
		aborted.resolve(undefined);
	};
	signal?.addEventListener("abort", interrupt);
	try {
		return await Promise.race([ask(), aborted.promise]);
	} finally {
		signal?.removeEventListener("abort", interrupt);
	}
}
