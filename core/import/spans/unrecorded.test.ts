import { expect, test } from "vitest";
import { judgeRuns } from "../../compare/testing/judge.ts";
import { userTurns } from "../../replay/playback/turns.ts";
import { rulesIn } from "../../semantics/semantics.ts";
import { runIn } from "../testing/read.ts";
import { agent, answers, asks, chat, otlp, says, tool } from "../testing/spans.ts";

const rules = rulesIn("tools: { refund: { effect: write }, look: { effect: read } }");
const [TASK, DONE] = [says("user", "Refund it"), says("assistant", "Done.")];
const REQUEST = asks(["refund", "c1", { order: 1 }]);

const plain = (id, name) => ({
  id,
  parent: 1,
  name,
  at: [20 + id, 21 + id],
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

test("a write that only the agent's code shows is a gap", async () => {
  const code = says("assistant", "```py\nrefund(order=1)\n```");
  const spans = [
    chat(2, 10, [TASK], code),
    tool(5, [20, 21], "look", { arguments: {}, result: "ok" }),
    chat(3, 90, [TASK, code, says("user", "Observation: ok")], DONE),
  ];
  expect((await runIn(otlp([agent, ...spans]))).unrecorded).toEqual(["refund"]);
});

test.each([
  { id: "t", timestamp: "2027-01-01T00:00:00Z", input: [TASK], output: DONE, observations: ["o1"] },
  {
    id: "r",
    run_type: "chain",
    inputs: { messages: [TASK] },
    outputs: { output: DONE },
    child_run_ids: ["c1"],
  },
])("an export that has only the ids of its steps is not intact (%#)", async (root) => {
  expect((await runIn(root)).flaws).toContainEqual(expect.stringContaining("steps that it does not hold"));
});

test("a write that returned nothing is not the same as one that threw", async () => {
  const ending = (failed) =>
    runIn(
      otlp([agent, chat(2, 10, [TASK], DONE), { ...tool(3, [5, 6], "refund", { arguments: {} }), failed }]),
    );
  const [quiet, thrown] = [await ending(false), await ending(true)];
  expect([quiet, thrown].map((run) => judgeRuns(rules, [quiet], [run]).verdict)).toEqual([
    "pass",
    "unverifiable",
  ]);
});

test.each([
  (message) => ({ output: message }),
  (message) => ({ output: { update: { messages: [message] } } }),
])("LangChain's message is found within what a tool's span gives (%#)", async (wrap) => {
  const kwargs = { content: "Declined", status: "error", tool_call_id: "c1" };
  const result = wrap({ lc: 1, id: ["ToolMessage"], kwargs });
  const { calls } = await runIn(otlp([agent, tool(3, [5, 6], "refund", { arguments: {}, result })]));
  expect(calls).toMatchObject([{ result: "Declined", isError: true }]);
});

test("the Agents SDK names a tool's server, and says in words that it timed out", async () => {
  const span_data = {
    type: "function",
    name: "refund",
    input: "{}",
    output: "Tool 'refund' timed out after 10ms.",
    mcp_data: { server: "live" },
  };
  const { calls } = await runIn({ object: "trace.span", id: "s", trace_id: "t", span_data });
  expect(calls).toMatchObject([{ server: "live", isError: true }]);
});
