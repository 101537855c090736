import { OpenTelemetry } from "@ai-sdk/otel";
import * as agents from "@openai/agents-core";
import { context } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import * as ai6 from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as ai7 from "ai-v7";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { userMessages } from "../runs/run.ts";
import { callsOf, read, runIn } from "./testing/read.ts";

// The real libraries run here, with scripted models, and what they export is read back.

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

function recorder() {
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer(
    "test",
  );
  const json = () => JsonTraceSerializer.serializeRequest(exporter.getFinishedSpans()) as Uint8Array;
  const protobuf = () => ProtobufTraceSerializer.serializeRequest(exporter.getFinishedSpans()) as Uint8Array;
  return { tracer, json, protobuf };
}

/** Each step's calls, by order number. The id repeats, and the refund of order 2 throws. */
const SCRIPT = [[1, 2], [1], []];
const parameters = z.object({ order: z.number() });
const pause = () => new Promise((resolve) => setTimeout(resolve, 3));

async function refund({ order }: { order: number }): Promise<string> {
  // Twice, so that parallel calls overlap even when the machine stalls between their starts.
  await pause().then(pause);
  if (order === 2) throw new Error("closed");
  return "paid";
}

const EXPECTED = [
  ["refund", { order: 1 }, "paid"],
  ["refund", { order: 2 }, expect.stringMatching(/closed|An error occurred/)],
  ["refund", { order: 1 }, "paid"],
];

function expectWholeRun(run: Awaited<ReturnType<typeof runIn>>): void {
  expect(callsOf(run)).toEqual(EXPECTED);
  expect(run.calls).toMatchObject([
    { turn: 1, finishedAfter: 2 },
    { turn: 1, isError: true },
    { turn: 2, isError: undefined },
  ]);
  expect(run).toMatchObject({
    status: "completed",
    flaws: undefined,
    usage: { inputTokens: 30, outputTokens: 6 },
  });
  expect([userMessages(run), run.messages.at(-1)?.content]).toEqual([["Refund my orders"], "Done."]);
}

describe("the Vercel AI SDK", () => {
  function request() {
    const steps = SCRIPT.values();
    const doGenerate = async () => {
      await pause();
      const orders = steps.next().value ?? [];
      const calls = orders.map((order) => ({
        type: "tool-call",
        toolCallId: `c${order}`,
        toolName: "refund",
        input: JSON.stringify({ order }),
      }));
      return {
        content: calls.length > 0 ? calls : [{ type: "text", text: "Done." }],
        finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
        usage: { inputTokens: { total: 10 }, outputTokens: { total: 2 } },
        warnings: [],
      };
    };
    const tools = { refund: { inputSchema: parameters, execute: refund } };
    return {
      model: new MockLanguageModelV3({ doGenerate }),
      prompt: "Refund my orders",
      tools,
      stopWhen: ai6.stepCountIs(5),
    };
  }

  const versions = {
    6: (tracer, more) =>
      ai6.generateText({ ...request(), experimental_telemetry: { isEnabled: true, tracer, ...more } }),
    7: (tracer, more) =>
      ai7.generateText({
        ...request(),
        telemetry: { integrations: [new OpenTelemetry({ tracer })], ...more },
      }),
  };

  describe.each(Object.entries(versions))("version %s", (_, generate) => {
    test("through the OpenTelemetry SDK, as JSON and as protobuf", async () => {
      const { tracer, json, protobuf } = recorder();
      await generate(tracer, {});
      const run = await runIn(json());
      expectWholeRun(run);
      expect(await runIn(protobuf())).toEqual(run);
    });

    test("with content switched off, arguments are unrecorded", async () => {
      const { tracer, json } = recorder();
      await generate(tracer, { recordInputs: false, recordOutputs: false });
      expect(callsOf(await runIn(json()))).toEqual(Array(3).fill(["refund", undefined, undefined]));
    });

    test("its saved messages", async () => {
      const { steps, response, responseMessages } = await generate(recorder().tracer, {});
      expect(steps).toHaveLength(3);
      expect(callsOf(await runIn(responseMessages ?? response.messages))).toEqual(EXPECTED);
    });
  });
});

describe("the OpenTelemetry SDK", () => {
  function toolSpan(attributes: object) {
    const recording = recorder();
    recording.tracer
      .startSpan("execute_tool refund", { attributes: { "gen_ai.tool.name": "refund", ...attributes } })
      .end();
    return recording;
  }

  test("a span past the cap on attributes is a flaw", async () => {
    const { json, protobuf } = toolSpan(
      Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`n.${index}`, index])),
    );
    for (const bytes of [json(), protobuf()])
      expect((await runIn(bytes)).flaws).toEqual([expect.stringContaining("cap of 128")]);
  });

  test("protobuf requests may follow each other, bare or after the Collector's length prefix", async () => {
    const requests = [1, 2].map((order) =>
      toolSpan({ "gen_ai.tool.call.arguments": `{"order":${order}}` }).protobuf(),
    );
    const framed = requests.flatMap((request) => [
      Buffer.from(request.length.toString(16).padStart(8, "0"), "hex"),
      request,
    ]);
    for (const bytes of [Buffer.concat(requests), Buffer.concat(framed)]) {
      const { format, runs } = await read(bytes);
      expect([format, ...runs.map((run) => run.calls[0]?.args)]).toEqual([
        "OTLP protobuf, OpenTelemetry GenAI",
        '{"order":1}',
        '{"order":2}',
      ]);
      const cut = await read(bytes.subarray(0, -5));
      expect([cut.runs.length, cut.unreadable[0]?.problem]).toEqual([1, expect.stringContaining("cut off")]);
    }
  });
});

describe("the OpenAI Agents SDK", () => {
  async function runAgent(traceIncludeSensitiveData: boolean) {
    const data: unknown[] = [];
    const keep = async (item: { toJSON(): unknown }) => void data.push(item.toJSON());
    const ignore = async () => {};
    agents.setTracingDisabled(false);
    agents.setTraceProcessors([
      {
        onTraceStart: keep,
        onSpanEnd: keep,
        onTraceEnd: ignore,
        onSpanStart: ignore,
        shutdown: ignore,
        forceFlush: ignore,
      },
    ]);
    const steps = SCRIPT.values();
    // Like the SDK's own Responses model, it opens a span that is exported without content.
    const getResponse = () =>
      agents.withResponseSpan(async () => {
        await pause();
        const calls = (steps.next().value ?? []).map((order, index, all) => ({
          type: "function_call",
          callId: `c${all.length}${index}`,
          name: "refund",
          arguments: JSON.stringify({ order }),
        }));
        const answer = {
          type: "message",
          role: "assistant",
          status: "completed",
          content: [{ type: "output_text", text: "Done." }],
        };
        return { usage: new agents.Usage(), output: calls.length > 0 ? calls : [answer] };
      });
    const tools = [agents.tool({ name: "refund", description: "", parameters, execute: refund })];
    const agent = new agents.Agent({ name: "clerk", model: { getResponse }, tools });
    const { history } = await new agents.Runner({ tracingDisabled: false, traceIncludeSensitiveData }).run(
      agent,
      "Refund my orders",
    );
    return { data, history };
  }

  test("its traces and its history", async () => {
    const { data, history } = await runAgent(true);
    const run = await runIn({ data });
    expect(callsOf(run)).toEqual(EXPECTED);
    expect(run).toMatchObject({
      status: "completed",
      flaws: undefined,
      calls: [{ turn: 1 }, { turn: 1, isError: true }, { turn: 2 }],
    });
    expect(callsOf(await runIn(history))).toEqual(EXPECTED);
  });

  test("without sensitive data, arguments are unrecorded", async () => {
    const run = await runIn((await runAgent(false)).data);
    expect(run.calls.map((call) => call.args)).toEqual([undefined, undefined, undefined]);
  });
});
