// Finds the plugin's binary, or builds it into the user's cache.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const packageRoot = fileURLToPath(new URL("..", import.meta.url));
const name = process.platform === "win32" ? "pi-goal.exe" : "pi-goal";
const platform = `${process.platform}-${process.arch}`;
const keepBuildsMs = 30 * 24 * 3600 * 1000;

export async function findBinary(progress: (text: string) => void, signal: AbortSignal): Promise<string> {
	const chosen = process.env.PI_GOAL_BIN;
	if (chosen) {
		if (!existsSync(chosen)) throw new Error(`PI_GOAL_BIN names ${chosen}, which does not exist`);
		return chosen;
	}
	const prebuilt = join(packageRoot, "bin", platform, name);
	if (existsSync(prebuilt)) return prebuilt;
	if (!existsSync(join(packageRoot, "go.mod"))) {
		throw new Error(`this package has no binary for ${platform}; build one from the source and set PI_GOAL_BIN`);
	}
	const built = join(cacheFolder(), "pi-goal", "builds", `${platform}-${sourceHash()}`, name);
	if (!existsSync(built)) await build(built, progress, signal);
	return built;
}

/** The folder that Go's os.UserCacheDir names. */
function cacheFolder(): string {
	if (process.platform === "win32") return process.env.LOCALAPPDATA ?? homedir();
	if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
	return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}

/** Go may embed any file of a package's folder, so every file below the root counts, except tests and Finder's own. */
function isBuildInput(folder: string, name: string): boolean {
	if (relative(packageRoot, folder) === "") return name === "go.mod" || name === "go.sum";
	return !name.endsWith("_test.go") && name !== ".DS_Store";
}

function sourceHash(): string {
	const hash = createHash("sha256");
	const visit = (folder: string) => {
		for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
			const path = join(folder, entry.name);
			if (entry.isDirectory()) {
				if (!/^(\..*|node_modules|testdata|e2e|transcripts|docs|build|dist|bridge)$/.test(entry.name)) visit(path);
			} else if (isBuildInput(folder, entry.name)) {
				hash.update(`${relative(packageRoot, path)}\0`).update(readFileSync(path));
			}
		}
	};
	visit(packageRoot);
	return hash.digest("hex").slice(0, 16);
}

/** Builds in a temporary folder and then renames that, so that another Pi never runs a half-written binary. */
async function build(target: string, progress: (text: string) => void, signal: AbortSignal): Promise<void> {
	const builds = dirname(dirname(target));
	mkdirSync(builds, { recursive: true, mode: 0o700 });
	for (const old of readdirSync(builds).map((entry) => join(builds, entry))) {
		const modified = statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
		if (Date.now() - modified > keepBuildsMs) rmSync(old, { recursive: true, force: true });
	}
	const staging = mkdtempSync(join(builds, "new-"));
	const started = Date.now();
	const report = () => progress(`building the plugin with Go, once (${Math.round((Date.now() - started) / 1000)}s)`);
	const ticker = setInterval(report, 1000);
	try {
		report();
		const env = { ...process.env, CGO_ENABLED: "0", GOWORK: "off", GOOS: "", GOARCH: "" };
		const args = ["build", "-trimpath", "-buildvcs=false", "-o", join(staging, name), "./cmd/pi-goal"];
		await promisify(execFile)("go", args, { cwd: packageRoot, env, signal });
		renameSync(staging, dirname(target));
	} catch (error) {
		if (existsSync(target)) return; // Another Pi was first.
		const { code, stderr, message } = Object(error);
		if (code !== "ENOENT") throw new Error(`go build failed: ${String(stderr || message).slice(-1000)}`);
		throw new Error("it must be built, and Go is not on PATH; install Go, or set PI_GOAL_BIN to a pi-goal binary");
	} finally {
		clearInterval(ticker);
		rmSync(staging, { recursive: true, force: true });
	}
}
