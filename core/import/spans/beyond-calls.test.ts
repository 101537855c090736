import { expect, test } from "vitest";
import { judgeRuns } from "../../compare/testing/judge.ts";
import { userTurns } from "../../replay/playback/turns.ts";
import { rulesIn } from "../../semantics/semantics.ts";
import { runIn } from "../testing/read.ts";
import { agent, answers, asks, chat, otlp, says } from "../testing/spans.ts";

const rules = rulesIn("tools: { refund: { effect: write }, look: { effect: read } }");
const [TASK, DONE] = [says("user", "Refund it"), says("assistant", "Done.")];
const REQUEST = asks(["refund", "c1", { order: 1 }]);

const plain = (id, name) => ({
  id,
  parent: 1,
  name,
  at: [20 + id, 21 + id],
  attributes: { "langfuse.observation.type": "span", "langfuse.observation.input": { order: 1 } },
});
const silent = [chat(2, 10, [TASK], DONE)];
const asking = [chat(2, 10, [TASK], REQUEST), chat(3, 90, [TASK, REQUEST, answers("c1", "ok")], DONE)];

test.each([
  ["a write that no reply asked for", [...silent, plain(5, "refund")], "unverifiable"],
  [
    "a write that ran more often than it was asked for",
    [...asking, plain(5, "refund"), plain(7, "refund")],
    "unverifiable",
  ],
  ["a write that a reply accounts for", [...asking, plain(5, "refund")], "pass"],
  ["a read, or no tool at all", [...silent, plain(5, "look"), plain(7, "format")], "pass"],
  [
    "a step around the model",
    [
      { ...silent[0], parent: 5 },
      { ...plain(5, "refund"), at: [5, 30] },
    ],
    "pass",
  ],
])("a plain span named like %s", async (_, spans, verdict) => {
  const run = await runIn(otlp([agent, ...spans]));
  expect(judgeRuns(rules, [run], [run]).verdict).toBe(verdict);
});

test("earlier turns of a chat are history, which a replay does not answer again", async () => {
  const prompt = [TASK, REQUEST, answers("c1", "ok"), DONE, says("user", "Thanks")];
  const run = await runIn(otlp([agent, chat(2, 10, prompt, says("assistant", "Bye"))]));
  expect(userTurns(run)).toMatchObject([{ start: 0, end: 3 }]);
});
