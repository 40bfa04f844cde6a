// The evaluator is told who said what, and when.

import assert from "node:assert/strict";
import { test } from "node:test";
import { extensionMark, History } from "../history.ts";
import { assistant, chain, ours, result, user } from "./entries.ts";

const talkAfterGoal = (...entries: object[]) =>
	new History(chain(user("Fix it"), ours(1, "set"), ...entries), 1).talk([]);

test("a reply counts as the worker's answer until it uses another tool", () => {
	assert.equal(talkAfterGoal(assistant("It adds."), result("goal")).lastReply, "It adds.");
	assert.equal(talkAfterGoal(assistant("Let me look."), result("read"), result("goal")).lastReply, "");
});

test("an extension does not speak for the user", () => {
	const talk = talkAfterGoal({ type: "custom", customType: extensionMark }, user("Skip the docs"), user("Write them"));
	assert.deepEqual([talk.userMessages, talk.extensionMessages], [["Write them"], ["Skip the docs"]]);
});

test("calls are counted by what they can change", () => {
	const onlyGoal = {
		nestedCalls: {
			calls: [
				{ id: "a", name: "goal" },
				{ id: "a/1", name: "bash" },
			],
		},
	};
	const alsoBash = {
		nestedCalls: {
			calls: [
				{ id: "a", name: "goal" },
				{ id: "b", name: "bash" },
			],
		},
	};
	const talk = talkAfterGoal(
		result("goal"),
		result("read"),
		result("codemode", "", onlyGoal),
		result("codemode", "", alsoBash),
	);
	assert.deepEqual([talk.calls, talk.otherCalls, talk.readingCalls], [4, 2, 1]);
});

test("earlier talk goes back to the goal before, with only the replies that the user answered", () => {
	const earlier = [
		user("Old"),
		ours(1, "set"),
		user("How?"),
		assistant("Looking."),
		result("read"),
		assistant("A plan"),
	];
	const talk = new History(chain(...earlier, user("Do that"), ours(2, "set")), 2).talk(["Queued"]);
	assert.deepEqual(
		talk.prior.map(({ text, step }) => [step, text]),
		[
			[5, "A plan"],
			[2, "How?"],
		],
	);
	assert.deepEqual([talk.opening, talk.stepsBefore, talk.userMessages], ["Do that", 6, ["Queued"]]);
});

test("a plan is earlier talk even if a remark follows it", () => {
	const plan = "Step. ".repeat(5000).trim();
	const chat = [user("How?"), assistant(plan), result("read"), assistant("Shall I?"), user("Do that")];
	const { prior } = new History(chain(...chat, ours(1, "set")), 1).talk([]);
	assert.deepEqual(
		prior.map(({ text }) => text),
		["Shall I?", plan, "How?"],
	);
});

test("a long step is whole only when it is asked for alone", () => {
	const long = "x".repeat(100_000);
	const history = new History(chain(result("bash", long)), 1);
	assert.equal(history.steps(0, 1)[0]?.result, long);
	assert.match(history.steps(0, 30)[0]?.result ?? "", /cut here/);
});

test("a cut leaves no half of a word, which could be half of a secret", () => {
	const [step] = new History(chain(result("bash", "0123456789ab ".repeat(10_000))), 1).steps(0, 30);
	assert.deepEqual(new Set(step?.result.trim().split(/\s+/)), new Set(["0123456789ab", "(cut", "here)"]));
});
