// Keeps one plugin process running with the current branch open, and restarts it a limited number of times.

import { findBinary } from "./binary.ts";
import { Connection, type Handlers } from "./connection.ts";
import { manifest } from "./manifest.ts";
import { type Hello, messageOf } from "./wire.ts";

const maxRestarts = 5;
/** A plugin that has run for this long resets the count of restarts. */
const healthyMs = 60_000;

export interface Owner {
	handlers: Handlers;
	/** The parameters of session/open, as they are now. restarted says that they are for a plugin that replaces another. */
	branch(restarted: boolean): unknown;
	progress(text: string): void;
	gaveUp(cause: string): void;
}

export class Plugin {
	#owner: Owner;
	#ready: Promise<Connection>;
	#connection: Connection | undefined;
	#restarts = 0;
	#failed = false;
	#lifetime = new AbortController();

	constructor(owner: Owner) {
		this.#owner = owner;
		this.#ready = this.#watchStart(this.#start());
	}

	/** Settles once the plugin has replayed the branch, or has been given up. */
	async settled(): Promise<void> {
		await this.#openConnection().catch(() => {});
	}

	/** Asks without retrying. params is called only once the plugin is ready, so that the parameters are current. */
	async request<R>(method: string, params: () => unknown): Promise<R> {
		return (await this.#openConnection()).request(method, params());
	}

	/** Asks again if the plugin dies before it answers. */
	async requestWithRetry<R>(method: string, params: () => unknown): Promise<R> {
		for (;;) {
			const connection = await this.#openConnection();
			try {
				return await connection.request(method, params());
			} catch (error) {
				if (!connection.closed) throw error;
			}
		}
	}

	notify(method: string, params: object = {}): void {
		this.#connection?.notify(method, params);
	}

	/** Stops the work under way, without waiting for the plugin to agree. */
	interrupt(): void {
		this.notify("user/abort");
		this.#connection?.cancelAll();
	}

	/** Kills a plugin that seems to hang, which starts another in its place. */
	restart(): void {
		this.#connection?.close("the plugin stopped answering");
	}

	/** Replays the branch again. */
	async reopen(): Promise<void> {
		await this.requestWithRetry("session/open", () => this.#owner.branch(false)).catch(() => {});
	}

	/** Resets the count of restarts, and starts the plugin again if it was given up. Call it when the user gives a command. */
	revive(): void {
		this.#restarts = 0;
		if (this.#failed) this.#ready = this.#watchStart(this.#start());
	}

	async close(): Promise<void> {
		this.#lifetime.abort(new Error("the session has ended"));
		await this.#connection?.end("the session has ended");
	}

	async #openConnection(): Promise<Connection> {
		for (;;) {
			const connection = await this.#ready;
			this.#lifetime.signal.throwIfAborted();
			if (!connection.closed) return connection;
		}
	}

	#watchStart(starting: Promise<Connection>): Promise<Connection> {
		this.#failed = false;
		starting.catch((error) => {
			this.#failed = true;
			if (!this.#lifetime.signal.aborted) this.#owner.gaveUp(messageOf(error));
		});
		return starting;
	}

	async #start(): Promise<Connection> {
		const binary = await findBinary((text) => this.#owner.progress(text), this.#lifetime.signal);
		this.#lifetime.signal.throwIfAborted();
		let upSince: number | undefined;
		const connection = new Connection(binary, this.#owner.handlers, (cause) => {
			if (upSince === undefined) return;
			if (Date.now() - upSince > healthyMs) this.#restarts = 0;
			this.#ready = this.#watchStart(this.#restart(cause));
		});
		const restarted = this.#connection !== undefined;
		this.#connection = connection;
		try {
			const { protocol, version } = manifest;
			const hello = await connection.request<Hello | null>("initialize", { protocol, version });
			if (hello?.protocol !== protocol || hello.version !== version) {
				throw new Error(`version mismatch: the package is ${version}, and ${binary} is ${hello?.version}`);
			}
			await connection.request("session/open", this.#owner.branch(restarted));
		} catch (error) {
			if (connection.closed && this.#restarts > 0) return this.#restart(error);
			connection.close(messageOf(error));
			throw error;
		}
		upSince = Date.now();
		return connection.closed ? this.#restart(new Error("the plugin ended")) : connection;
	}

	async #restart(cause: unknown): Promise<Connection> {
		this.#lifetime.signal.throwIfAborted();
		if (++this.#restarts > maxRestarts) throw new Error(`after ${maxRestarts} restarts, ${messageOf(cause)}`);
		return this.#start();
	}
}
