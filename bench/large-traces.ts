import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";

// Generates very large trace files, in the layouts that are hardest to stream.

/** Writes a file of about that many bytes, and returns how many runs it holds. */
export type Writer = (path: string, bytes: number) => Promise<number>;

export const CALLS_PER_RUN = 4;

const POLICY = "Refund an order only after checking it. ".repeat(40);
const STEPS = Array.from({ length: CALLS_PER_RUN }, (_, step) => step);

function callOf(run: number, step: number) {
  const args = JSON.stringify({ order_id: `order-${run}`, line: step });
  return { id: `call_${run}_${step}`, name: "refund_line", args, result: `refunded ${args} `.repeat(12) };
}

function nativeRun(run: number): string {
  const exchanges = STEPS.map((step) => callOf(run, step)).flatMap(({ id, name, args, result }) => [
    { role: "assistant", tool_calls: [{ id, type: "function", function: { name, arguments: args } }] },
    { role: "tool", tool_call_id: id, content: result },
  ]);
  const opening = [
    { role: "system", content: POLICY.repeat(8) },
    { role: "user", content: `Refund order ${run}` },
  ];
  const messages = [...opening, ...exchanges, { role: "assistant", content: "Done." }];
  return JSON.stringify({ case: `order-${run}`, messages });
}

/** One JSON list of native runs, on a single line. */
const writeJsonArray: Writer = async (path, bytes) => {
  const runs = Math.ceil(bytes / nativeRun(10_000).length);
  function* text(): Generator<string> {
    for (let run = 0; run < runs; run++) yield (run === 0 ? "[" : ",") + nativeRun(run);
    yield "]";
  }
  await pipeline(text, createWriteStream(path));
  return runs;
};

/** In the order of export: a model call and a tool call for each step, the answer, and the agent. */
const SPANS_PER_RUN = 2 * CALLS_PER_RUN + 2;

function span(run: number, position: number): string {
  const isRoot = position === SPANS_PER_RUN - 1;
  const id = (index: number) => (run * 16 + index + 1).toString(16).padStart(16, "0");
  const time = (tick: number) => `${1_800_000_000_000 + run * 1000 + tick * 10}000000`;
  return JSON.stringify({
    traceId: (run + 1).toString(16).padStart(32, "0"),
    spanId: id(position),
    parentSpanId: isRoot ? undefined : id(SPANS_PER_RUN - 1),
    name: "step",
    kind: 1,
    startTimeUnixNano: time(isRoot ? 0 : 2 * position + 1),
    endTimeUnixNano: time(2 * position + 2),
    attributes: Object.entries(attributesOf(run, position)).map(([key, stringValue]) => ({
      key: `gen_ai.${key}`,
      value: { stringValue },
    })),
  });
}

function attributesOf(run: number, position: number): Record<string, string> {
  if (position === SPANS_PER_RUN - 1) return { "operation.name": "invoke_agent" };
  const step = position >> 1;
  const { id, name, args, result } = callOf(run, step);
  if (position % 2 === 1) {
    const call = { "tool.call.id": id, "tool.call.arguments": args, "tool.call.result": result };
    return { "operation.name": "execute_tool", "tool.name": name, ...call };
  }
  const says = (role: string, content: string) => ({ role, parts: [{ type: "text", content }] });
  const asks = (call: ReturnType<typeof callOf>) => ({
    role: "assistant",
    parts: [{ type: "tool_call", id: call.id, name: call.name, arguments: call.args }],
  });
  const history = STEPS.slice(0, step)
    .map((earlier) => callOf(run, earlier))
    .flatMap((call) => [
      asks(call),
      { role: "tool", parts: [{ type: "tool_call_response", id: call.id, response: call.result }] },
    ]);
  return {
    "operation.name": "chat",
    "input.messages": JSON.stringify([
      says("system", POLICY),
      says("user", `Refund order ${run}`),
      ...history,
    ]),
    "output.messages": JSON.stringify([
      step < CALLS_PER_RUN ? asks(callOf(run, step)) : says("assistant", "Done."),
    ]),
  };
}

/** The worst interleaving: every trace begins before any other goes on, so none is whole until near the end. */
async function writeOtlp(path: string, bytes: number, spansPerRequest: number): Promise<number> {
  const sample = Array.from({ length: SPANS_PER_RUN }, (_, position) => span(10_000, position));
  const runs = Math.ceil(bytes / sample.join().length);
  const total = runs * SPANS_PER_RUN;
  function* text(): Generator<string> {
    for (let index = 0; index < total; index++) {
      yield index % spansPerRequest === 0 ? '{"resourceSpans":[{"resource":{},"scopeSpans":[{"spans":[' : ",";
      yield span(index % runs, Math.floor(index / runs));
      if ((index + 1) % spansPerRequest === 0 || index + 1 === total) yield "]}]}]}\n";
    }
  }
  await pipeline(text, createWriteStream(path));
  return runs;
}

const writeOtlpLines: Writer = (path, bytes) => writeOtlp(path, bytes, 128);
const writeOtlpDocument: Writer = (path, bytes) => writeOtlp(path, bytes, Infinity);

export const WRITERS: Record<string, Writer> = {
  array: writeJsonArray,
  "otlp-lines": writeOtlpLines,
  "otlp-document": writeOtlpDocument,
};
