// Two ways to learn a command's exit code from the shell that ran it, since any extension can change a tool's result.

import { randomInt } from "node:crypto";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";

export function quote(text: string): string {
	return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Has a local bash write the exit code of a script to a private file. The script stays as it is, so permission gates
 * see nothing new: bash reads the file that BASH_ENV names before it runs its command. The caller must call remove.
 */
export class ExitFile {
	#dir: string;

	private constructor(dir: string) {
		this.#dir = dir;
	}

	static async create(script: string): Promise<ExitFile> {
		const dir = (await mkdtemp(join(tmpdir(), "pi-goal-exit-"))).replaceAll(sep, "/");
		const file = quote(`${dir}/exit`);
		// Other extensions may start shells meanwhile, so the startup file acts only on a command that ends with our script.
		// It runs the script in a second shell, where neither exec nor a trap can keep the exit code from being written.
		const startup = `if [ -n "\${PI_GOAL_BASH_ENV-}" ]; then BASH_ENV=$PI_GOAL_BASH_ENV; else unset BASH_ENV; fi
unset PI_GOAL_BASH_ENV
case $'\\n'\${BASH_EXECUTION_STRING-} in
*$'\\n'${quote(script)})
	{
		: >${file}
		"$BASH" -c "$BASH_EXECUTION_STRING" "$0" 2>&9 9>&- && code=0 || code=$?
		echo "$code" >${file}
	} 9>&2 2>/dev/null
	exit "$code"
esac
if [ -r "\${BASH_ENV-}" ]; then . "$BASH_ENV"; fi
`;
		await writeFile(`${dir}/startup`, startup);
		return new ExitFile(dir);
	}

	/** The variables that the shell must start with. The script gets the user's own BASH_ENV back. */
	env(usersBashEnv = ""): Record<string, string> {
		return { BASH_ENV: `${this.#dir}/startup`, PI_GOAL_BASH_ENV: usersBashEnv };
	}

	/** Returns null if the script began and has not ended, and undefined if no local bash ran it. */
	async read(): Promise<number | null | undefined> {
		const written = await readFile(`${this.#dir}/exit`, "utf8").catch(() => undefined);
		if (written === undefined) return undefined;
		return /^\d+\n$/.test(written) ? Number(written) : null;
	}

	remove(): Promise<void> {
		return rm(this.#dir, { recursive: true, force: true });
	}
}

/** Has any shell, on any machine, print the exit code of a script after its output. Permission gates see the addition. */
export class ExitLine {
	#label = `pi-goal-exit-${randomInt(1e9)}`;
	#line = new RegExp(`(?:^|\\r?\\n)${this.#label} (\\d+)(?:\\r?\\n|$)`);

	addTo(script: string): string {
		return `(\n${script}\n)\nprintf '\\n%s %d\\n' ${this.#label} "$?"`;
	}

	/** Returns null if the line is missing: the tool may have left the script running, or not run it. */
	read(output: string): number | null {
		const code = this.#line.exec(output)?.[1];
		return code === undefined ? null : Number(code);
	}

	removeFrom(output: string): string {
		return output.replace(this.#line, "");
	}
}
