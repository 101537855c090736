import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findConfinement } from "../../core/replay/process/confinement.ts";
import { refunding, standInModel } from "../../fixtures/endpoint.ts";
import { project } from "../testing/project.ts";

const ROOT = join(import.meta.dirname, "../..");
const confined = test.skipIf(typeof (await findConfinement()) === "string");

/** The examples in a repository of their own, with `files` in place of theirs. */
function repository(files = {}) {
  const folder = project();
  cpSync(join(ROOT, "examples/replay"), join(folder.dir, "examples/replay"), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(folder.dir, "node_modules"));
  folder.write(".gitignore", "node_modules\n");
  folder.write("package.json", '{"type": "module"}');
  const commit = (changes) => {
    for (const [name, text] of Object.entries(changes)) folder.write(`examples/replay/${name}`, text);
    folder.git("add", ".");
    folder.git("commit", "-m", "Change");
    return folder.git("rev-parse", "HEAD").toString().trim();
  };
  folder.git("init");
  const head = commit(files);
  const replay = (kind, more = [], options = {}) => {
    const baseline = `examples/replay/${kind === "component" ? "component/" : ""}baseline.jsonl`;
    const args = [
      "replay",
      baseline,
      `examples/replay/${kind}/candidate.yaml`,
      "--tools",
      "examples/replay/tools.yaml",
    ];
    return folder.start([...args, "--yes", ...more], options);
  };
  const worktrees = () => folder.git("worktree", "list").toString().trim().split("\n").length - 1;
  return { ...folder, commit, head, replay, worktrees };
}

const reach = (url) =>
  `await fetch("${url}", { method: "POST", body: '{"messages":[]}' }).then(() => "reached", () => "refused")`;

confined("the example agent replays through the AI SDK's MCP client", async () => {
  const { replay, worktrees } = repository();
  expect(await replay("agent")).toMatchObject({ code: 0, counts: { pass: 2 } });
  expect(worktrees()).toBe(0);
});

confined("an agent reaches its model through the relay, which alone holds the key", async () => {
  using model = await standInModel(refunding);
  const agent = `
    import { json } from "node:stream/consumers";
    import { createMCPClient } from "@ai-sdk/mcp";
    import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
    import { generateText, jsonSchema, stepCountIs } from "ai";
    if (JSON.stringify(process.env).includes("sk-secret")) process.exit(9);
    const { messages } = await json(process.stdin);
    const client = await createMCPClient({ transport: { type: "http", url: process.env.COUNTERSIGN_MCP_URL } });
    const served = Object.entries(await client.tools());
    const tools = Object.fromEntries(served.map(([name, { execute }]) => [name, { inputSchema: jsonSchema({ type: "object" }), execute }]));
    const model = createOpenAICompatible({ name: "relay", baseURL: process.env.COUNTERSIGN_MODEL_URL })(process.env.COUNTERSIGN_MODEL);
    console.log((await generateText({ model, tools, prompt: messages.at(-1).content, stopWhen: stepCountIs(5) })).text);
    await client.close();`;
  const endpoint = { provider: "openai", url: model.url, model: "stand-in", keyEnv: "MODEL_KEY" };
  const candidate = {
    kind: "agent",
    command: ["node", "agent.js"],
    dependencies: ["../../../node_modules"],
    endpoint,
  };
  const { replay } = repository({
    "agent/agent.js": agent,
    "agent/candidate.yaml": JSON.stringify(candidate),
  });
  expect(await replay("agent", [], { env: { MODEL_KEY: "sk-secret-123" } })).toMatchObject({
    code: 0,
    counts: { pass: 2 },
  });
  expect(model.requests[0].headers.authorization).toBe("Bearer sk-secret-123");
});

confined.for([
  ["agent", "agent.js"],
  ["component", "risk.js"],
])(
  "a confined %s cannot reach this test's server, and an unconfined one cannot pass",
  async ([kind, file]) => {
    using server = await standInModel(() => ({}));
    const { replay } = repository({
      [`${kind}/${file}`]: `console.log(JSON.stringify({ risk: ${reach(server.url)} }))`,
    });
    expect((await replay(kind)).counts.hold).toBe(2);
    expect(server.requests).toEqual([]);
    const { cases } = await replay(kind, ["--unconfined"]);
    expect(server.requests.length).toBeGreaterThan(0);
    expect(cases[0].gaps.map(({ kind }) => kind)).toContain("unconfined");
  },
);

confined("a pinned component gives the same evidence after its repository moves on", async () => {
  const { replay, commit, head, write } = repository();
  write(
    "examples/replay/component/candidate.yaml",
    `{ kind: component, command: [node, risk.js], commit: "${head}" }`,
  );
  const before = await replay("component");
  commit({ "component/risk.js": 'console.log(`{"risk": "low"}`)' });
  expect(before).toMatchObject({ code: 0, counts: { pass: 2 } });
  expect(await replay("component")).toMatchObject({ code: 0, id: before.id });
});

confined("a component that reads the clock is reported, and does not pass", async () => {
  const { replay } = repository({
    "component/risk.js": "console.log(JSON.stringify({ risk: Math.floor(Date.now() / 1000) }))",
  });
  const { code, cases } = await replay("component");
  expect(code).not.toBe(0);
  expect(cases[0].gaps.map(({ kind }) => kind)).toContain("non-deterministic");
});

confined("a program that fails or hangs leaves a gap and no worktree", async () => {
  const { replay, commit, worktrees } = repository({ "component/risk.js": "throw new Error('broken')" });
  expect(await replay("component")).toMatchObject({ code: 3, counts: { unverifiable: 2 } });
  commit({
    "component/risk.js": "setInterval(() => {}, 99)",
    "component/candidate.yaml": "{ kind: component, command: [node, risk.js], timeoutSeconds: 1 }",
  });
  expect(await replay("component")).toMatchObject({ code: 3, counts: { unverifiable: 2 } });
  expect(worktrees()).toBe(0);
});

test("changes that are not committed are refused, since the replay would not see them", async () => {
  const { replay, write } = repository();
  write("examples/replay/component/risk.js", "// edited");
  expect(await replay("component")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("risk.js has changes"),
  });
});

const speaking = (code, more = {}) =>
  repository({
    "agent/agent.js": `${code}; console.log("Sorry")`,
    "agent/candidate.yaml": JSON.stringify({ kind: "agent", command: ["node", "agent.js"], ...more }),
  });

confined("an agent whose model fails halfway through a stream has left nothing out", async () => {
  using model = await standInModel(() => ({
    status: 200,
    text: 'data: {"error":{"message":"overloaded"}}\n\n',
  }));
  const ask = `await fetch(process.env.COUNTERSIGN_MODEL_URL + "/chat/completions", { method: "POST", body: '{"model":"m","messages":[]}' })`;
  const endpoint = { provider: "openai", url: model.url, model: "m", retries: 0 };
  const { code, cases } = await speaking(ask, { endpoint }).replay("agent");
  expect([code, cases[0].gaps[0].kind]).toEqual([3, "endpoint_failure"]);
});

confined("an agent's call is kept though its arguments are no object", async () => {
  const params = { name: "create_refund", arguments: "all" };
  const request = {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  };
  const { cases } = await speaking(
    `await fetch(process.env.COUNTERSIGN_MCP_URL, ${JSON.stringify(request)})`,
  ).replay("agent");
  expect(cases[0].gaps).toContainEqual(
    expect.objectContaining({ kind: "cannot_replay", tool: "create_refund" }),
  );
});
