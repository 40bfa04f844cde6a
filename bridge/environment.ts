// Sets variables for one call of the bash tool, which takes none as arguments and copies those of Pi's process.

let lastRelease = Promise.resolve();

/**
 * Waits until no other call has variables set, and then sets those that choose returns.
 * The caller must call the result, which restores them and does nothing the second time.
 */
export async function setEnvironment(choose: () => Record<string, string>): Promise<() => void> {
	const earlierRelease = lastRelease;
	const release = Promise.withResolvers<void>();
	lastRelease = release.promise;
	await earlierRelease;
	const variables = choose();
	const earlier = Object.keys(variables).map((name) => ({ name, value: process.env[name] }));
	Object.assign(process.env, variables);
	return () => {
		for (const { name, value } of earlier.splice(0)) {
			if (value === undefined) delete process.env[name];
			else process.env[name] = value;
		}
		release.resolve();
	};
}
