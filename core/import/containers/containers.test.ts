import protobuf from "protobufjs/light.js";
import { describe, expect, test } from "vitest";
import { assistant, calling, result, user } from "../testing/native.ts";
import { callsOf, jsonLines, read, runIn } from "../testing/read.ts";
import { otlp, refundTrace } from "../testing/spans.ts";

const REFUND = ["refund", { order: 1 }, "ok"];
const REQUEST = calling(["refund", "c1", '{"order":1}']);
const second = (count: number) => `2027-01-01 10:00:0${count}.000001`;

test("OTLP is the same in Tempo's layout, with base64 ids, and with interleaved traces on many lines", async () => {
  const spans = [...refundTrace(1), ...refundTrace(2)];
  const { runs } = await read(otlp(spans));
  expect(runs.map(callsOf)).toEqual([[REFUND], [["refund", { order: 2 }, "ok"]]]);
  const tempo = JSON.stringify(otlp(spans))
    .replace("resourceSpans", "batches")
    .replace("scopeSpans", "instrumentationLibrarySpans")
    .replace(/(?<=Id":")\w+/g, (id) => Buffer.from(id, "hex").toString("base64"));
  expect((await read(tempo)).runs).toEqual(runs);
  expect(
    (await read(jsonLines(spans.toSorted((a, b) => a.id - b.id).map((span) => otlp([span]))))).runs,
  ).toEqual(runs);
});

test("Phoenix's pages and data frames", async () => {
  const page = { context: { trace_id: "t", span_id: "s" }, span_kind: "TOOL", status_code: "ERROR" };
  const attributes = { tool: { name: "refund" }, input: { value: '{"order":1}' }, output: { value: "ok" } };
  const row = {
    "context.trace_id": "t",
    "context.span_id": "s",
    span_kind: "TOOL",
    status_code: "ERROR",
    "attributes.tool.name": "refund",
    "attributes.input.value": '{"order":1}',
    "attributes.output.value": "ok",
    "attributes.llm.model_name": null,
  };
  for (const content of [{ data: [{ ...page, attributes }], next_cursor: null }, [row]]) {
    const run = await runIn(content);
    expect([callsOf(run), run.calls[0]?.isError]).toEqual([[REFUND], true]);
  }
});

describe("Langfuse", () => {
  const observation = (id: number, type: string, name: string, input: unknown, output: unknown) => ({
    id: `o${id}`,
    trace_id: "t",
    type,
    name,
    start_time: second(2 * id),
    end_time: second(2 * id + 1),
    input,
    output,
    ...(type === "GENERATION" && { usage_details: { input: 10, output: 1 }, cost_details: { total: 0.25 } }),
  });
  const observations = (toolType: string) => [
    observation(1, "GENERATION", "chat", [user("Refund")], REQUEST),
    observation(2, toolType, "refund", { args: [1], kwargs: {} }, '"ok"'),
    observation(
      3,
      "GENERATION",
      "chat",
      { messages: [user("Refund"), REQUEST, result("c1", "ok")] },
      "Done.",
    ),
  ];
  const trace = { id: "t", timestamp: second(0), bookmarked: false, metadata: '{"ticket":"T-1"}' };
  const score = { trace_id: "t", name: "helpful", value: 1, data_type: "NUMERIC" };

  test.each([
    [
      "a download, which lists observations twice",
      {
        trace: { ...trace, scores: [score], observations: observations("TOOL") },
        observations: observations("TOOL"),
      },
    ],
    [
      "a trace whose tools are plain spans",
      { ...trace, scores: [score], observations: observations("SPAN") },
    ],
    ["records exported one by one", jsonLines([...observations("TOOL"), score, trace])],
  ])("%s", async (_, content) => {
    const run = await runIn(content);
    expect(callsOf(run)).toEqual([REFUND]);
    expect(run).toMatchObject({
      usage: { inputTokens: 20 },
      costUsd: 0.5,
      evals: { helpful: 1 },
      flaws: undefined,
    });
    expect(run).toMatchObject({
      messages: [user("Refund"), assistant("Done.")],
      fields: { metadata: { ticket: "T-1" } },
    });
  });
});

describe("LangSmith", () => {
  const run = (id: string, run_type: string, start: number, end: number, more: object) => ({
    id,
    trace_id: "root",
    parent_run_id: id === "root" ? null : "root",
    dotted_order: `${start}Z${id}`,
    name: id,
    run_type,
    start_time: second(start),
    end_time: second(end),
    ...more,
  });
  const root = run("root", "chain", 0, 9, {
    total_tokens: 11,
    reference_example_id: "e1",
    feedback_stats: { correct: { avg: 1 } },
  });
  const children = [
    run("model", "llm", 1, 2, {
      inputs: { messages: [[user("Refund")]] },
      outputs: { generations: [[{ message: REQUEST }]] },
      total_tokens: 11,
      prompt_tokens: 10,
    }),
    run("refund", "tool", 3, 4, {
      inputs: { input: "{'order': 1}" },
      outputs: { output: { type: "tool", content: "ok", status: "error" } },
    }),
  ];
  const postsAndPatches = [root, ...children].flatMap((whole) => {
    const { end_time, outputs, ...post } = whole as Record<string, unknown>;
    return [post, { id: whole.id, trace_id: "root", dotted_order: whole.dotted_order, end_time, outputs }];
  });

  test.each([
    ["nested runs", { ...root, child_runs: children }],
    ["posts and patches", jsonLines(postsAndPatches)],
  ])("%s", async (_, content) => {
    const found = await runIn(content);
    expect(callsOf(found)).toEqual([REFUND]);
    expect(found).toMatchObject({
      case: "e1",
      evals: { correct: 1 },
      usage: { inputTokens: 10 },
      calls: [{ isError: true }],
    });
  });

  test("a run that never got its last patch is truncated", async () => {
    expect((await runIn(jsonLines(postsAndPatches.toSpliced(1, 1)))).status).toBe("truncated");
  });
});

test("protobuf with millions of empty fields is refused by its limit", async () => {
  const field = (tag, bytes) => Buffer.from(protobuf.Writer.create().uint32(tag).bytes(bytes).finish());
  const attributes = Buffer.alloc(4_200_000, Buffer.from([0x4a, 0]));
  await expect(read(field(0x0a, field(0x12, field(0x12, attributes))))).rejects.toThrow(
    "2,000,000 protobuf fields",
  );
});
