import { describe, expect, test } from "vitest";
import { assistant, calling, refundRun, result, user } from "../testing/native.ts";
import { callsOf, read, runIn } from "../testing/read.ts";
import { zipOf } from "../testing/zip.ts";

const REFUND = ["refund", { order: 1 }, "ok"];

test("the native format keeps its labels, and its other fields", async () => {
  const labels = {
    status: "failed",
    feedback: "resolved",
    outputValid: false,
    model: "m",
    costUsd: 0.5,
    evals: { tone: 1 },
  };
  const run = await runIn({ ...refundRun(1), ...labels, case: 7, trial: 0, scope: { tenant: 3 }, arm: "b" });
  expect(run).toMatchObject({
    ...labels,
    case: "7",
    trial: "0",
    scope: { tenant: "3" },
    fields: { arm: "b" },
  });
});

test("τ-bench: the task is the case, the reward the feedback, and an ungraded run was cut off", async () => {
  const traj = refundRun(1).messages;
  const { runs } = await read([
    {
      task_id: 4,
      trial: 1,
      reward: 1,
      info: { reward_info: {}, task: { actions: [{ name: "cancel" }] } },
      traj,
    },
    { task_id: 5, trial: 0, reward: 0, info: { reward_info: null }, traj },
  ]);
  expect(runs).toMatchObject([
    { case: "4", trial: "1", status: "completed", feedback: "positive", evals: { reward: 1 } },
    { case: "5", status: "truncated", feedback: "negative" },
  ]);
  expect(callsOf(runs[0])).toEqual([REFUND]);
});

test("τ²-bench: the simulated user's calls and tokens are not the agent's", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2 };
  const messages = [
    {
      role: "user",
      content: null,
      usage,
      tool_calls: [{ id: "u", name: "reboot", arguments: {}, requestor: "user" }],
    },
    { role: "tool", id: "u", content: "rebooted", requestor: "user" },
    {
      role: "assistant",
      usage,
      tool_calls: [{ id: "a", name: "refund", arguments: { order: 1 }, requestor: "assistant" }],
    },
    { role: "tool", id: "a", content: "ok", requestor: "assistant", error: true },
  ];
  const simulation = {
    task_id: "9",
    trial: null,
    termination_reason: "max_steps",
    agent_cost: 0.25,
    messages,
  };
  const { runs, unreadable } = await read({
    info: { agent_info: { llm: "m" } },
    simulations: [simulation, {}],
  });
  expect(runs.map(callsOf)).toEqual([[REFUND]]);
  expect(runs[0]).toMatchObject({
    case: "9",
    model: "m",
    status: "truncated",
    costUsd: 0.25,
    flaws: undefined,
  });
  expect(runs[0]).toMatchObject({ usage: { inputTokens: 10, outputTokens: 2 }, calls: [{ isError: true }] });
  expect(unreadable[0]?.problem).toContain("a simulation has no messages (run 2");
});

describe("ATIF", () => {
  const step = (name: string, args: object, observed: object) => ({
    source: "agent",
    tool_calls: [{ tool_call_id: name, function_name: name, arguments: args }],
    observation: { results: [observed] },
  });
  const delegation = step(
    "delegate",
    {},
    { content: "done", subagent_trajectory_ref: [{ trajectory_id: "t" }] },
  );
  const atif = (steps: object[], more = {}) => ({ schema_version: "ATIF-v1.7", steps, ...more });

  test.each([
    { content: "no", extra: { is_error: true } },
    { content: "no", extra: { status: "Failed" } },
    { content: "no\n\n[error] tool reported failure" },
  ])("a converter's %j is an error", async (observed) => {
    expect((await runIn(atif([step("refund", {}, observed)]))).calls[0].isError).toBe(true);
  });

  test("an embedded sub-agent's calls are the run's", async () => {
    const sub = {
      trajectory_id: "t",
      agent: { name: "clerk" },
      steps: [step("refund", { order: 1 }, { content: "ok" })],
    };
    const run = await runIn(atif([delegation], { subagent_trajectories: [sub] }));
    expect(callsOf(run)).toEqual([["delegate", {}, "done"], REFUND]);
    expect([run.calls[1]?.agent, run.flaws]).toEqual(["clerk", undefined]);
  });

  test.each([
    ["a sub-agent kept elsewhere", delegation],
    [
      "an observation with no recorded call",
      { source: "agent", message: "rm x", observation: { results: [{ content: "" }] } },
    ],
    ["copied context", { source: "user", message: "Go on", is_copied_context: true }],
  ])("%s is a flaw", async (_, only) => {
    expect((await runIn(atif([only]))).flaws).toHaveLength(1);
  });
});

describe("Inspect", () => {
  const header = { version: 2, eval: { task: "refunds", model: "m" } };
  const sample = {
    id: "s1",
    epoch: 2,
    target: "",
    messages: [
      user("Refund"),
      {
        role: "assistant",
        content: "",
        tool_calls: [{ id: "c", function: "refund", arguments: { order: 1 } }],
      },
      result("c", "attachment://abc"),
      assistant("Done."),
    ],
    attachments: { abc: "ok" },
    scores: { match: { value: "C" } },
  };

  test("the tools that an earlier attempt ran are kept by name", async () => {
    const error_retries = [{ events: [{ event: "tool", function: "refund" }] }];
    expect((await runIn({ ...sample, error_retries })).unrecorded).toEqual(["refund"]);
  });

  test.each(["deflate", "zstd"] as const)("a %s archive reads as the JSON log does", async (method) => {
    const name = "samples/s1_epoch_2.json";
    const run = await runIn(
      zipOf(
        [
          [name, { ...sample, messages: [] }],
          [name, sample],
          ["header.json", header],
        ],
        method,
      ),
    );
    expect(run).toEqual(await runIn({ ...header, samples: [sample] }));
    expect(run).toMatchObject({
      case: "s1",
      trial: "2",
      model: "m",
      status: "completed",
      evals: { match: 1 },
    });
    expect(callsOf(run)).toEqual([REFUND]);
  });

  test("an archive that was never finished says so", async () => {
    const { runs, unreadable } = await read(
      zipOf(
        [
          ["_journal/start.json", header],
          ["samples/a.json", sample],
        ],
        "deflate",
      ),
    );
    expect([runs.length, unreadable[0]?.problem]).toEqual([1, expect.stringContaining("never finished")]);
  });

  test("calls that only events hold are a sub-agent's, unless a scorer made them", async () => {
    const event = (id: string, name: string, span_id: string) => ({
      event: "tool",
      id,
      function: name,
      arguments: {},
      result: "",
      span_id,
    });
    const events = [
      event("c", "refund", "top"),
      { event: "span_begin", id: "s", type: "agent", name: "clerk" },
      event("d", "email", "s"),
      { event: "span_begin", id: "j", type: "scorer" },
      event("e", "check", "j"),
    ];
    const run = await runIn({ ...header, samples: [{ ...sample, events, limit: { type: "token" } }] });
    expect(run).toMatchObject({
      status: "truncated",
      calls: [
        { tool: "refund", result: "ok" },
        { tool: "email", agent: "clerk" },
      ],
    });
  });
});

test("a SWE-agent trajectory that was not submitted is truncated", async () => {
  const history = [
    user("Fix it"),
    calling(["bash", "1", "{}"]),
    { role: "tool", tool_call_ids: ["1"], content: "" },
  ];
  const run = await runIn({ history, info: { exit_status: "exit_cost" } });
  expect(run).toMatchObject({ status: "truncated", calls: [{ tool: "bash", result: "" }] });
});

describe("what a log keeps beside its messages", () => {
  const { messages } = refundRun(1);
  const again = calling(["refund", "c2", '{"order":2}']);
  const response = { choices: [{ message: again, finish_reason: "tool_calls" }] };
  test.each([
    ["as text", { request: JSON.stringify({ messages }), response: JSON.stringify(response) }],
    ["as text, in the native format", { messages, response: JSON.stringify(response) }],
    ["in a batch's body", { body: { messages }, response: { status_code: 200, body: response } }],
    ["as a completion", { messages, completion: response }],
  ])("a response %s is read", async (_, record) => {
    const run = await runIn(record);
    expect([callsOf(run), run.flaws]).toEqual([[REFUND, ["refund", { order: 2 }, undefined]], undefined]);
  });

  test("other calls are a flaw, and copies are not", async () => {
    expect((await runIn({ messages, helpers: [{ messages: [again] }] })).flaws).toHaveLength(1);
    expect((await runIn({ messages, raw: [{ messages }] })).flaws).toBeUndefined();
    const tool_calls = [{ name: "refund", args: { order: 1, currency: "usd" } }];
    expect((await runIn({ messages, tool_calls })).flaws).toBeUndefined();
  });

  test("a structured answer is no message for having a role", async () => {
    expect((await runIn({ messages, completion: '{"role":"admin"}' })).messages).toHaveLength(2);
  });

  test("a copy of the last reply may say that it was cut short", async () => {
    const choices = [{ message: messages.at(-1), finish_reason: "length" }];
    const run = await runIn({ messages, response: { choices } });
    expect([run.status, run.messages.length]).toEqual(["truncated", 2]);
  });

  test("labels count wherever the messages are, but one reply's completion does not", async () => {
    const labels = { status: "failed", feedback: "negative", outputValid: false, scope: { tenant: "a" } };
    expect(await runIn({ history: messages, ...labels })).toMatchObject(labels);
    expect((await runIn({ input: messages, status: "completed" })).status).toBeUndefined();
  });
});
