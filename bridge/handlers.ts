// Serves the requests that the plugin makes of its host.

import type { Handlers } from "./connection.ts";
import { History } from "./history.ts";
import { askModel, listModels } from "./model.ts";
import type { SessionParts } from "./parts.ts";
import type { Command, Data, Dialog, Display, ModelRequest } from "./wire.ts";

export function handlersFor(session: SessionParts): Handlers {
	const { pi, ctx } = session;
	const historyOf = (since: number) => new History(ctx.sessionManager.getBranch(), since);
	return {
		"session/entries": ({ from }: { from: number }) => session.branch.page(from),
		"session/append": ({ branch, data }: { branch: number; data: Data }) => {
			// The plugin stores nothing while the evaluator is at work, unless it has dropped that work.
			session.conversation.end();
			const stamp = session.branch.append(branch, data);
			session.repairFile();
			if (data.card) session.output.card(data.card);
			return stamp;
		},
		"session/talk": ({ since }: { since: number }) => historyOf(since).talk(session.runs.current?.queued ?? []),
		"session/calls": ({ since, from, count }: Record<"since" | "from" | "count", number>) =>
			historyOf(since).steps(from, count),
		"ui/show": (display: Display) => session.show(display),
		// Pi's own question begins on Yes, where a stray Enter would agree.
		"ui/confirm": async ({ title, text }: Dialog, signal) =>
			ctx.mode === "tui"
				? (await ctx.ui.select(`${title}\n${text}`, ["No", "Yes"], { signal })) === "Yes"
				: ctx.ui.confirm(title, text, { signal }),
		"ui/select": ({ title, text, options }: Dialog & { options: string[] }, signal) =>
			ctx.ui.select(`${title}\n${text}`, options, { signal }),
		"ui/edit": ({ title, text }: Dialog) => ctx.ui.editor(title, text),
		"shell/run": (command: Command, signal) => {
			const onOutput = (text: string) => signal.aborted || session.plugin.notify("shell/output", { text });
			return session.shell.run({ ...command, onOutput }, signal);
		},
		"model/list": () => listModels(pi, ctx),
		"model/complete": (
			{ branch, since, request }: { branch: number; since: number; request: ModelRequest },
			signal,
		) => {
			session.conversation.continue(request.session);
			return askModel(pi, ctx, {
				request,
				signal,
				images: request.images ? historyOf(since).images : [],
				record: ({ provider, model, usage }) => {
					if (session.closed || branch !== session.branch.token || usage.totalTokens === 0) return;
					pi.appendUsage({ kind: "goal_audit", provider, model, usage });
				},
			});
		},
	};
}
