// Repairs the session file after a write has failed midway, as on a full disk.
//
// Such a write leaves the start of an entry without a line break. Pi puts the next entry right behind it, and
// skips both when it reads the file again. Everything before the skipped entry is then cut off from its branch.

import { closeSync, fstatSync, openSync, readSync, statSync, writeSync } from "node:fs";

const lineBreak = 0x0a;
const entryStart = '{"type":"';

export class TornLines {
	#file: string | undefined;
	/** The lines before this position have been looked at. */
	#checked: number;

	/** file is undefined for a session that is not saved. Pi has just loaded it, and has ended any torn line. */
	constructor(file: string | undefined) {
		this.#file = file;
		this.#checked = (file && statSync(file, { throwIfNoEntry: false })?.size) || 0;
	}

	/** Gives each entry that was written since the last call a line of its own, and reports whether one lacked it. */
	repair(): boolean {
		let descriptor: number;
		try {
			descriptor = openSync(this.#file ?? "", "r+");
		} catch {
			return false; // Pi has written nothing yet.
		}
		try {
			return this.#repairFrom(descriptor);
		} finally {
			closeSync(descriptor);
		}
	}

	#repairFrom(descriptor: number): boolean {
		let rest = Buffer.alloc(Math.max(fstatSync(descriptor).size - this.#checked, 0));
		readSync(descriptor, rest, 0, rest.length, this.#checked);
		let hasRepaired = false;
		for (let end = rest.indexOf(lineBreak); end >= 0; end = rest.indexOf(lineBreak)) {
			const start = startOfLastEntry(rest.subarray(0, end));
			if (start > 0) {
				// Pi has dropped the torn entry, so its last byte is free to be overwritten. That needs no room on the disk.
				writeSync(descriptor, "\n", this.#checked + start - 1);
				hasRepaired = true;
			}
			this.#checked += end + 1;
			rest = rest.subarray(end + 1);
		}
		return hasRepaired;
	}
}

/** The position of the whole entry with which a line ends, or -1. */
function startOfLastEntry(line: Buffer): number {
	let start = line.indexOf(entryStart);
	while (start >= 0 && !isEntry(line.toString("utf8", start))) start = line.indexOf(entryStart, start + 1);
	return start;
}

function isEntry(text: string): boolean {
	try {
		return "id" in JSON.parse(text);
	} catch {
		return false;
	}
}
