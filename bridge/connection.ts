// Speaks JSON-RPC with one plugin process. Every failure is handled in one place, by close.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "./wire.ts";

const maxLine = 64 << 20;
// Silence is counted in ticks instead of elapsed time, so that it does not grow while Pi itself is busy or suspended.
const tickMs = 1000;
const maxSilentTicks = 10;
const cleanUpMs = 5000;

export type Handlers = Record<string, (params: never, signal: AbortSignal) => unknown>;

interface Message {
	id?: number;
	method?: string;
	params?: unknown;
	result?: unknown;
	error?: { code: number; message: string };
}

export class Connection {
	#child: ChildProcessWithoutNullStreams;
	#handlers: Handlers;
	#onClose: (cause: Error) => void;
	#waiting = new Map<number, PromiseWithResolvers<unknown>>();
	#serving = new Map<number | undefined, AbortController>();
	#lastId = 0;
	#partial = "";
	#stderr = "";
	#silentTicks = 0;
	#watchdog = setInterval(() => this.#tick(), tickMs).unref();
	#closedBy: Error | undefined;

	constructor(binary: string, handlers: Handlers, onClose: (cause: Error) => void) {
		this.#handlers = handlers;
		this.#onClose = onClose;
		this.#child = spawn(binary, ["serve"], { windowsHide: true });
		this.#child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.#read(chunk));
		this.#child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
			this.#stderr = (this.#stderr + chunk).slice(0, 300);
		});
		this.#child.stdin.on("error", () => {}); // The close event reports the cause.
		this.#child.on("error", (error) => this.close(`${binary} cannot be started (${error.message})`));
		this.#child.on("close", (code, signal) => {
			this.close(`${binary} ended with ${signal ?? `exit code ${code}`} ${this.#stderr.split("\n")[0]}`.trim());
		});
	}

	get closed(): boolean {
		return this.#closedBy !== undefined;
	}

	async request<R>(method: string, params: unknown): Promise<R> {
		if (this.#closedBy) throw this.#closedBy;
		const id = ++this.#lastId;
		const reply = Promise.withResolvers<unknown>();
		this.#send({ id, method, params });
		this.#waiting.set(id, reply);
		this.#keepNodeAliveIfWaiting();
		return reply.promise.finally(() => this.#keepNodeAliveIfWaiting()) as Promise<R>;
	}

	/** Keeps Node running only while a reply is awaited. A program may drop its session without shutting it down. */
	#keepNodeAliveIfWaiting(): void {
		const method = this.#waiting.size > 0 ? "ref" : "unref";
		for (const handle of [this.#child, ...this.#child.stdio]) Object(handle)[method]?.();
	}

	notify(method: string, params: object): void {
		this.#send({ method, params });
	}

	/** Ends every command and model call that is being made for the plugin. */
	cancelAll(): void {
		for (const call of this.#serving.values()) call.abort();
	}

	/**
	 * Asks the plugin to exit. One that still answers is left to finish removing its copy of the project, and any
	 * other is killed.
	 */
	async end(cause: string): Promise<void> {
		if (this.closed) return;
		let answers = false;
		this.#child.stdout.once("data", () => {
			answers = true;
		});
		this.#send({ id: ++this.#lastId, method: "ping", params: {} });
		this.#failAllCalls(cause);
		this.#child.ref();
		this.#child.stdin.end();
		await once(this.#child, "exit", { signal: AbortSignal.timeout(cleanUpMs) }).catch(() => {});
		if (answers) this.#detach();
		else this.#kill();
	}

	/** Kills the plugin. Nothing is lost, because all of its state is stored in the session. */
	close(cause: string): void {
		if (this.closed) return;
		this.#kill();
		this.#failAllCalls(cause);
	}

	#kill(): void {
		this.#child.kill("SIGKILL");
		this.#detach();
	}

	#detach(): void {
		this.#child.unref();
		for (const stream of this.#child.stdio) stream?.destroy();
	}

	#failAllCalls(cause: string): void {
		this.#closedBy = new Error(cause);
		clearInterval(this.#watchdog);
		this.cancelAll();
		this.#onClose(this.#closedBy);
		for (const reply of this.#waiting.values()) reply.reject(this.#closedBy);
	}

	#tick(): void {
		if (this.#waiting.size === 0) this.#silentTicks = 0;
		else if (++this.#silentTicks > maxSilentTicks) this.close("the plugin stopped answering");
		else if (this.#silentTicks === 2) this.request("ping", {}).catch(() => {});
	}

	#send(message: Message): void {
		const line = JSON.stringify({ jsonrpc: "2.0", ...message });
		if (line.length > maxLine / 3 && Buffer.byteLength(line) > maxLine) {
			throw new Error(`the message is longer than the limit of ${maxLine >> 20} MiB`);
		}
		if (!this.closed) this.#child.stdin.write(`${line}\n`);
	}

	// Node's readline cannot be used here, because it also splits on U+2028.
	#read(chunk: string): void {
		const lines = chunk.split("\n");
		lines[0] = this.#partial + lines[0];
		this.#partial = lines.pop() ?? "";
		try {
			if (this.#partial.length > maxLine) throw new Error("a line is too long");
			for (const line of lines) if (!this.closed) this.#receive(JSON.parse(line));
		} catch (error) {
			this.close(`the plugin does not speak JSON-RPC (${messageOf(error)})`);
		}
	}

	#receive({ id, method, params, result, error }: Message): void {
		this.#silentTicks = 0;
		if (method === "$/cancel") {
			this.#serving.get(Object(params).id)?.abort();
		} else if (method !== undefined) {
			void this.#serve(id, method, params);
		} else if (id !== undefined) {
			if (error) this.#waiting.get(id)?.reject(new Error(error.message));
			else this.#waiting.get(id)?.resolve(result);
			this.#waiting.delete(id);
		}
	}

	async #serve(id: number | undefined, method: string, params: unknown): Promise<void> {
		const call = new AbortController();
		const handler = Object.hasOwn(this.#handlers, method) ? this.#handlers[method] : undefined;
		this.#serving.set(id, call);
		try {
			if (!handler) throw new Error(`there is no method ${method}`);
			const result = (await handler(params as never, call.signal)) ?? null;
			if (id !== undefined) this.#send({ id, result });
		} catch (error) {
			if (id !== undefined) this.#send({ id, error: { code: handler ? -32603 : -32601, message: messageOf(error) } });
		} finally {
			this.#serving.delete(id);
		}
	}
}
