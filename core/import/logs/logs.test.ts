import { describe, expect, test } from "vitest";
import { assistant, user } from "../testing/native.ts";
import { callsOf, folderOf, jsonLines, readPath, runIn } from "../testing/read.ts";

describe("Claude Code", () => {
  const line = (second: number, type: string, message: object, more = {}) => ({
    type,
    sessionId: "s",
    uuid: `u${second}`,
    timestamp: new Date(1_800_000_000_000 + second * 1000).toISOString(),
    message: { role: type, ...message },
    ...more,
  });
  const usage = { input_tokens: 1, cache_read_input_tokens: 9, output_tokens: 5 };
  const use = (reply: string, name: string, input: object) => ({
    id: reply,
    usage,
    content: [{ type: "tool_use", id: name, name, input }],
  });
  const answer = (tool_use_id: string, content: string) => ({
    content: [{ type: "tool_result", tool_use_id, content }],
  });
  const session = [
    { type: "summary", summary: "Cleaning", leafUuid: "u9" },
    line(1, "user", { content: "Clean up" }),
    line(2, "assistant", use("m1", "Read", { path: "a" })),
    line(3, "user", answer("Read", "text")),
    line(4, "assistant", use("m1", "Task", { prompt: "Delete a" })),
    line(8, "user", answer("Task", "deleted"), { toolUseResult: { agentId: "x", totalToolUseCount: 1 } }),
    line(9, "assistant", { id: "m2", usage, content: "Done." }),
  ];
  const side = { isSidechain: true, agentId: "x" };
  const subAgent = [
    line(5, "user", { content: "Delete a" }, side),
    line(6, "assistant", use("m3", "Bash", { command: "rm a" }), side),
    line(7, "user", answer("Bash", ""), side),
  ];

  test("a session and its sub-agents are one run, with each reply counted once", async () => {
    const { runs, unreadable } = await readPath(
      folderOf({
        "s.jsonl": jsonLines([...session, session[2]]),
        "s/subagents/agent-x.jsonl": jsonLines(subAgent),
        "s/subagents/agent-x.meta.json": { agentType: "general" },
      }),
    );
    expect(unreadable).toEqual([]);
    expect(runs.map(callsOf)).toEqual([
      [
        ["Read", { path: "a" }, "text"],
        ["Task", { prompt: "Delete a" }, "deleted"],
        ["Bash", { command: "rm a" }, ""],
      ],
    ]);
    expect(runs[0]?.calls).toMatchObject([
      { turn: 1 },
      { turn: 1, finishedAfter: 3 },
      { turn: 2, agent: "x" },
    ]);
    expect(runs[0]).toMatchObject({ usage: { inputTokens: 30, outputTokens: 15 }, flaws: undefined });
  });

  test("either without the other is a flaw", async () => {
    expect((await runIn(jsonLines(session))).flaws).toEqual([
      expect.stringContaining("sub-agent's log is missing"),
    ]);
    expect((await runIn(jsonLines(subAgent))).flaws).toEqual([
      expect.stringContaining("without its session"),
    ]);
  });

  test("a skill that forked needs its log, and one in the background must have finished", async () => {
    const launching = (tool, status) => [
      ...session.slice(0, 2),
      line(4, "assistant", use("m1", tool, {})),
      line(8, "user", answer(tool, "ok"), { toolUseResult: { agentId: "x", status } }),
    ];
    const flaws = async (...lines) => (await runIn(jsonLines(lines.flat()))).flaws?.join();
    expect(await flaws(launching("Skill", "forked"))).toContain("log is missing");
    expect(await flaws(launching("Skill", "forked"), subAgent)).toBeUndefined();
    expect(await flaws(launching("Task", "async_launched"), subAgent)).toContain("still running");
    const done = line(9, "assistant", { id: "m4", content: "Done." }, side);
    expect(await flaws(launching("Task", "async_launched"), subAgent, done)).toBeUndefined();
  });

  test("a call that only a progress line shows is a flaw", async () => {
    const data = { message: { message: use("m3", "Bash", { command: "rm a" }) } };
    const progress = { type: "progress", sessionId: "s", uuid: "p", data };
    expect((await runIn(jsonLines([...session.slice(0, 4), progress]))).flaws).toEqual([
      expect.stringContaining("progress line"),
    ]);
  });

  test("a command that was interrupted did not succeed", async () => {
    const stopped = line(3, "user", answer("Read", ""), { toolUseResult: { interrupted: true } });
    expect((await runIn(jsonLines([...session.slice(0, 3), stopped]))).calls[0]?.isError).toBe(true);
  });

  test("an interrupted session is truncated", async () => {
    const interruption = line(4, "user", { content: "[Request interrupted by user]" });
    expect((await runIn(jsonLines([...session.slice(0, 4), interruption]))).status).toBe("truncated");
  });
});

describe("Codex", () => {
  const event = (type: string, more = {}) => ({ type: "event_msg", payload: { type, ...more } });
  const tokens = (input_tokens: number) =>
    event("token_count", { info: { total_token_usage: { input_tokens } } });
  const opening = [
    { type: "session_meta", payload: { id: "s" } },
    { type: "turn_context", payload: { model: "m" } },
    event("task_started"),
    ...[user("Hello"), assistant("Hi")].map((payload) => ({ type: "response_item", payload })),
    tokens(5),
    tokens(12),
  ];

  test.each([0, 2])("reads the exit code %i", async (code) => {
    const items = [
      { type: "function_call", call_id: "a", name: "shell", arguments: "{}" },
      { type: "function_call_output", call_id: "a", output: `Exit code: ${code}\nOutput:\n` },
    ].map((payload) => ({ type: "response_item", payload }));
    expect(!!(await runIn(jsonLines([...opening, ...items]))).calls[0]?.isError).toBe(code !== 0);
  });

  test.each([
    ["apply_patch verification failed: no such lines", []],
    ["exec command rejected by user", []],
    ["Wall time: 4.9 seconds\naborted by user", []],
    ["Declined", [event("mcp_tool_call_end", { call_id: "a", result: { Ok: { isError: true } } })]],
  ])("%j is a failure with no exit code", async (output, events) => {
    const items = [
      { type: "function_call", call_id: "a", name: "act", arguments: "{}" },
      { type: "function_call_output", call_id: "a", output },
    ].map((payload) => ({ type: "response_item", payload }));
    expect((await runIn(jsonLines([...opening, ...items, ...events]))).calls[0].isError).toBe(true);
  });

  test("a command that only an event shows is a flaw", async () => {
    const run = await runIn(jsonLines([...opening, event("exec_command_end", { call_id: "a" })]));
    expect(run.flaws).toEqual([expect.stringContaining("no item records")]);
  });

  test.each([
    ["completed", [event("task_complete")]],
    ["truncated", []],
    ["truncated", [event("turn_aborted")]],
    ["failed", [event("error"), event("task_complete")]],
  ])("is %s after %j", async (status, ending) => {
    expect(await runIn(jsonLines([...opening, ...ending]))).toMatchObject({
      status,
      model: "m",
      usage: { inputTokens: 12 },
    });
  });
});
