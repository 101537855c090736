import { describe, expect, test } from "vitest";
import { assistant, calling, result, user } from "../testing/native.ts";
import { callsOf, jsonLines, read, runIn } from "../testing/read.ts";

const TASK = user("Refund orders 1 and 2");
const DONE = assistant("Done.");
const each = <T>(make: (order: number, id: string, outcome: string) => T) => [
  make(1, "a", "paid"),
  make(2, "b", "closed"),
];
const text = (order: number) => JSON.stringify({ order });

const responsesItems = [
  TASK,
  { type: "reasoning", summary: [] },
  ...each((order, id) => ({
    type: "function_call",
    id: `fc_${id}`,
    call_id: id,
    name: "refund",
    arguments: text(order),
  })),
  ...each((_, call_id, output) => ({ type: "function_call_output", call_id, output })).reverse(),
  { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] },
];
const chatMessages = [
  TASK,
  calling(...each((order, id) => ["refund", id, text(order)] as [string, string, string])),
  ...each((_, id, outcome) => result(id, outcome)),
];
const toolUses = each((order, id) => ({ type: "tool_use", id, name: "refund", input: { order } }));
const langChain = (wrap: (type: string, name: string, body: object) => object) => [
  wrap("human", "HumanMessage", { content: TASK.content }),
  wrap("ai", "AIMessage", {
    content: toolUses,
    tool_calls: each((order, id) => ({ id, name: "refund", args: { order } })),
  }),
  ...each((_, tool_call_id, content) => wrap("tool", "ToolMessage", { tool_call_id, content })),
  wrap("ai", "AIMessage", { content: "Done." }),
];

describe("one conversation is the same run in every shape", () => {
  test.each<[string, string, unknown]>([
    ["a bare list", "OpenAI Chat", [...chatMessages, DONE]],
    ["a message on each line", "OpenAI Chat", jsonLines([...chatMessages, DONE])],
    [
      "a request beside its response",
      "OpenAI Chat",
      { request: { messages: chatMessages }, response: { choices: [{ message: DONE }] } },
    ],
    [
      "messages beside the last response",
      "native",
      { messages: chatMessages, response: { choices: [{ message: DONE }] } },
    ],
    ["a request", "OpenAI Responses", { input: responsesItems }],
    [
      "a request and its output",
      "OpenAI Responses",
      { input: responsesItems.slice(0, -1), output: responsesItems.slice(-1) },
    ],
    [
      "a rollout",
      "Codex",
      jsonLines(
        [user("<environment_context>/a/b"), ...responsesItems].map((payload) => ({
          type: "response_item",
          payload,
        })),
      ),
    ],
    [
      "blocks",
      "Anthropic Messages",
      {
        case: "native, but with Anthropic's blocks",
        messages: [
          TASK,
          { role: "assistant", content: [{ type: "thinking", thinking: "Both." }, ...toolUses] },
          {
            role: "user",
            content: each((_, tool_use_id, text) => ({
              type: "tool_result",
              tool_use_id,
              content: [{ type: "text", text }],
            })),
          },
          DONE,
        ],
      },
    ],
    [
      "blocks",
      "Bedrock Converse",
      {
        messages: [
          { role: "user", content: [{ text: TASK.content }] },
          {
            role: "assistant",
            content: each((order, toolUseId) => ({
              toolUse: { toolUseId, name: "refund", input: { order } },
            })),
          },
          {
            role: "user",
            content: each((_, toolUseId, text) => ({ toolResult: { toolUseId, content: [{ text }] } })),
          },
          DONE,
        ],
      },
    ],
    [
      "parts without ids",
      "Gemini",
      {
        contents: [
          { parts: [{ text: TASK.content }] },
          { role: "model", parts: each((order) => ({ functionCall: { name: "refund", args: { order } } })) },
          {
            role: "user",
            parts: each((_, __, response) => ({ function_response: { name: "refund", response } })),
          },
        ],
        candidates: [{ content: { role: "model", parts: [{ text: "Done." }] }, finishReason: "STOP" }],
      },
    ],
    ["plain", "LangChain messages", { messages: langChain((type, _, body) => ({ type, ...body })) }],
    ["as data", "LangChain messages", langChain((type, _, data) => ({ type, data }))],
    [
      "as constructors",
      "LangChain messages",
      {
        values: {
          messages: langChain((_, name, kwargs) => ({
            lc: 1,
            type: "constructor",
            id: ["langchain", name],
            kwargs,
          })),
        },
      },
    ],
    [
      "model messages",
      "Vercel AI SDK messages",
      [
        TASK,
        {
          role: "assistant",
          content: each((order, toolCallId) => ({
            type: "tool-call",
            toolCallId,
            toolName: "refund",
            input: { order },
          })),
        },
        {
          role: "tool",
          content: each((_, toolCallId, value) => ({
            type: "tool-result",
            toolCallId,
            output: { type: "text", value },
          })),
        },
        DONE,
      ],
    ],
  ])("%s: %s", async (_, format, content) => {
    const run = await runIn(content);
    expect((await read(content)).format).toBe(format);
    expect(callsOf(run)).toEqual(each((order, _, outcome) => ["refund", { order }, outcome]));
    expect(run.calls).toMatchObject(each(() => ({ turn: 1, finishedAfter: 2 })));
    expect(run.messages.filter((message) => message.role !== "system")).toEqual([TASK, DONE]);
    expect([run.flaws, run.status, run.endsOnResult]).toEqual([undefined, undefined, undefined]);
  });
});

test("legacy function calls are answered by name", async () => {
  const call = { role: "assistant", content: null, function_call: { name: "refund", arguments: text(1) } };
  const run = await runIn({ messages: [TASK, call, { role: "function", name: "refund", content: "paid" }] });
  expect(callsOf(run)).toEqual([["refund", { order: 1 }, "paid"]]);
  expect(run.endsOnResult).toBe(1);
});

test("tools that the provider runs, and tools that take free text, are calls", async () => {
  const run = await runIn({
    input: "Tidy up",
    output: [
      { type: "mcp_call", id: "m", name: "delete_file", arguments: '{"path":"a"}', output: "gone" },
      { type: "web_search_call", id: "w", status: "completed", action: { query: "q" } },
      { type: "custom_tool_call", call_id: "p", name: "apply_patch", input: "*** Begin" },
    ],
  });
  expect(callsOf(run)).toEqual([
    ["delete_file", { path: "a" }, "gone"],
    ["web_search", { query: "q" }, "completed"],
    ["apply_patch", { input: "*** Begin" }, undefined],
  ]);
});

describe("arguments", () => {
  test.each([
    ["as text", '{"order":1}', '{"order":1}'],
    ["as an object", { order: 1 }, '{"order":1}'],
    ["encoded twice", JSON.stringify('{"order":1}'), '{"order":1}'],
    ["empty, for none", "", "{}"],
    ["unrecorded", undefined, undefined],
    ["that are not JSON", '{"order":', '{"order":'],
  ])("%s", async (_, args, expected) => {
    expect((await runIn({ messages: [calling(["refund", "a", args])] })).calls[0]?.args).toBe(expected);
  });

  test.each([
    ["a line", (call: string) => `{"messages":[${call}]}`],
    ["a list of messages", (call: string) => `[${call}]`],
  ])("keep every digit of a large number in %s", async (_, wrap) => {
    const call = JSON.stringify(calling(["ban", "a", { id: 0 }])).replace(":0", ":107505301260286111");
    expect((await runIn(wrap(call))).calls[0]?.args).toBe('{"id":107505301260286111}');
  });
});

describe("results", () => {
  test("with a reused id go to the latest turn, and within it to the earliest call", async () => {
    const messages = [
      calling(["a", "0", ""]),
      calling(["b", "0", ""], ["c", "0", ""]),
      result("0", "B"),
      result("0", "C"),
    ];
    expect((await runIn({ messages })).calls.map((call) => call.result)).toEqual([undefined, "B", "C"]);
  });

  test("keep their error flag, and come before what the user says beside them", async () => {
    const failure = { type: "tool_result", tool_use_id: "a", content: "no", is_error: true };
    const run = await runIn({
      messages: [
        calling(["a", "a", ""]),
        { role: "user", content: [failure, { type: "text", text: "Stop" }] },
      ],
    });
    expect(run).toMatchObject({
      calls: [{ result: "no", isError: true }],
      messages: [user("Stop")],
      endsOnResult: undefined,
    });
  });
});

test.each<[string, object]>([
  ["an MCP result", result("a", '{"content":[],"isError":true}')],
  ["the Agents SDK's sentence", result("a", "An error occurred while running the tool. Please try again.")],
  ["a status", { ...result("a", "no"), status: "failed" }],
  [
    "a denial in the AI SDK",
    {
      role: "tool",
      content: [{ type: "tool-result", toolCallId: "a", output: { type: "execution-denied" } }],
    },
  ],
  [
    "a Gemini response",
    {
      role: "user",
      parts: [{ functionResponse: { id: "a", name: "refund", response: { result: "Error: no" } } }],
    },
  ],
])("%s can mark an error", async (_, answer) => {
  const run = await runIn({ messages: [TASK, calling(["refund", "a", "{}"]), answer, DONE] });
  expect(run.calls).toMatchObject([{ tool: "refund", isError: true }]);
});

test("calls in the older field, or that a framework could not parse, count once each", async () => {
  const reply = (name: string) => ({
    ...calling(["refund", "a", "{}"]),
    function_call: { name, arguments: "{}" },
    invalid_tool_calls: [{ id: "b", name: "book", args: '{"room":' }],
  });
  const toolsWith = async (name: string) =>
    (await runIn({ messages: [TASK, reply(name)] })).calls.map((call) => call.tool);
  expect(await toolsWith("refund")).toEqual(["refund", "book"]);
  expect(await toolsWith("email")).toEqual(["refund", "book", "email"]);
});

test("a hosted call keeps its server", async () => {
  const item = {
    type: "mcp_call",
    id: "a",
    name: "drop",
    server_label: "live",
    arguments: "{}",
    output: "ok",
  };
  expect((await runIn([TASK, item, DONE])).calls).toMatchObject([{ tool: "drop", server: "live" }]);
});

test("a last reply kept in `output` gives its calls too", async () => {
  const run = await runIn({ messages: chatMessages, output: calling(["email", "c", "{}"]) });
  expect(run.calls.map((call) => call.tool)).toEqual(["refund", "refund", "email"]);
});

test("a reply that hit the token limit makes the run truncated", async () => {
  const run = await runIn({
    messages: [TASK],
    choices: [{ message: assistant("I wi"), finish_reason: "length" }],
  });
  expect(run.status).toBe("truncated");
  expect((await runIn({ messages: [TASK, DONE], stop_reason: "max_tokens" })).status).toBe("truncated");
});

describe("what may hide a call is a flaw, never a run without calls", () => {
  test.each<[string, object, object?]>([
    ["an unknown block", { role: "assistant", content: [{ type: "tool_invocation", target: "refund" }] }],
    ["an unknown key", { ...DONE, toolInvocations: [{ toolName: "refund" }] }],
    ["an action beside the text", { ...DONE, action: "rm -r data" }],
    ["a call in the text", assistant('<tool_call>{"name":"refund"}</tool_call>')],
    ["a call without a name", { role: "assistant", tool_calls: [{ id: "a" }] }],
    ["calls that are not a list", { role: "assistant", tool_calls: { name: "refund" } }],
    ["a stop for tools without any", { ...DONE, finish_reason: "tool_calls" }],
    ["calls beside the messages", DONE, { steps: [{ tool_calls: [{ name: "refund" }] }] }],
    ["a result in the user's name", user("<returncode>0</returncode>")],
    ["a result without a call", result("a", "paid")],
    ["a reply that is a call in JSON", assistant('```json\n{"name":"refund","parameters":{"order":1}}\n```')],
    ["a command in tags", assistant("<execute_command><command>rm a</command></execute_command>")],
    ["a list of other calls beside them", calling(["look", "a", {}]), { tool_calls: [{ name: "refund" }] }],
    ...["[REDACTED]", "****", "<CREDIT_CARD>", "4111… [truncated]", "Pay [REDACTED] now"].map(
      (card): [string, object] => [`the argument ${card}`, calling(["refund", "a", { card }])],
    ),
  ])("%s", async (_, message, rest) => {
    expect((await runIn({ messages: [TASK, message], ...rest })).flaws).toHaveLength(1);
  });

  test("but calls that a test only expects are not", async () => {
    const run = await runIn({ messages: [TASK, DONE], expected: { tool_calls: [{ name: "refund" }] } });
    expect(run.flaws).toBeUndefined();
  });
});

describe("a reply that holds its own results", () => {
  const use = (id) => ({ type: "mcp_tool_use", id, name: id, server_name: "shop", input: {} });
  const outcome = (id) => ({ type: "mcp_tool_result", tool_use_id: id, content: "ok" });
  const ui = (id) => ({
    type: `tool-${id}`,
    toolCallId: id,
    state: "output-available",
    input: {},
    output: "ok",
  });
  const hosted = (id) => ({ type: "mcp_call", id, name: id, arguments: "{}", output: "ok" });
  const [STEP, SAID] = [{ type: "step-start" }, { type: "text", text: "Done." }];
  const reply = (...content) => [{ role: "assistant", content }];
  test.each([
    ["Anthropic, in turn", reply(use("a"), outcome("a"), use("b"), outcome("b"), SAID), 2],
    ["Anthropic, at once", reply(use("a"), use("b"), outcome("a"), outcome("b"), SAID), 1],
    ["Vercel, in turn", reply(STEP, ui("a"), STEP, ui("b"), STEP, SAID), 2],
    ["Vercel, at once", reply(STEP, ui("a"), ui("b"), STEP, SAID), 1],
    ["Responses", [hosted("a"), hosted("b"), DONE], 2],
  ])("%s", async (_, said, turns) => {
    const { calls, messages, endsOnResult, flaws } = await runIn({ messages: [TASK, ...said] });
    expect(new Set(calls.map(({ turn }) => turn)).size).toBe(turns);
    expect(calls).toMatchObject([{ afterMessages: 1 }, { afterMessages: 1 }]);
    expect([messages, endsOnResult, flaws]).toEqual([[TASK, DONE], undefined, undefined]);
  });

  test("keeps the server", async () => {
    const { calls } = await runIn({ messages: [TASK, ...reply(use("a"), outcome("a"))] });
    expect(calls[0].server).toBe("shop");
  });
});

test.each([
  "[EMAIL_ADDRESS]",
  "<email-address>",
  "<PHONE_NUMBER_1>",
  "{EMAIL}",
  "j***@a.com",
  "redacted-by-litellm",
])("%s is a placeholder", async (to) => {
  const { flaws } = await runIn({
    messages: [TASK, calling(["mail", "a", { to }]), result("a", "ok"), DONE],
  });
  expect(flaws).toEqual(["content was redacted"]);
});

test.each(["[Email]", "{email}"])("%s is a column or a template, and no placeholder", async (to) => {
  const { flaws } = await runIn({
    messages: [TASK, calling(["mail", "a", { to }]), result("a", "ok"), DONE],
  });
  expect(flaws).toBeUndefined();
});

test.each([{ done_reason: "length" }, { status: "incomplete" }])(
  "LangChain's %j is cut short",
  async (response_metadata) => {
    const { status } = await runIn({
      messages: [TASK, { type: "ai", content: "Let me", response_metadata }],
    });
    expect(status).toBe("truncated");
  },
);
