import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REFUND, recordedRuns } from "../../fixtures/demo/plans.ts";
import { refunding, standInModel } from "../../fixtures/endpoint.ts";
import { project, TOOLS } from "../testing/project.ts";

const KEY = "sk-test-0123456789abcdef";

function replaying(model, { cases = 1, ...endpoint } = {}) {
  const folder = project({ baseline: recordedRuns(REFUND, 100, cases), candidate: [] });
  const settings = {
    provider: "openai",
    url: model.url,
    model: "stand-in",
    keyEnv: "MODEL_KEY",
    retries: 1,
    ...endpoint,
  };
  folder.write("model.yaml", JSON.stringify({ kind: "model", endpoint: settings }));
  const replay = (...more) =>
    folder.start(["replay", "baseline.jsonl", "model.yaml", ...TOOLS, "--workspace", ".", ...more], {
      env: { MODEL_KEY: KEY },
    });
  return { ...folder, replay };
}

test.for(["openai", "anthropic"])(
  "a model that writes the same passes over the %s protocol",
  async (provider) => {
    using model = await standInModel(refunding);
    expect(await replaying(model, { provider, cases: 3 }).replay("--yes")).toMatchObject({
      code: 0,
      counts: { pass: 3 },
    });
    const { headers, body } = model.requests[0];
    expect(headers.authorization ?? headers["x-api-key"]).toContain(KEY);
    expect(JSON.stringify(body)).toContain("online tea shop");
  },
);

test("nothing is sent before the user has seen where, and agreed", async () => {
  using model = await standInModel(refunding);
  expect(await replaying(model).replay()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(model.url),
  });
  expect(model.requests).toEqual([]);
});

const FAULTS = {
  "a 429 that does not end": [() => ({ status: 429, headers: { "retry-after": "0" } }), "endpoint_failure"],
  "a 500": [() => ({ status: 500 }), "endpoint_failure"],
  "a hang": [() => ({ delayMs: 60_000 }), "endpoint_failure"],
  "a reply that is not JSON": [() => ({ status: 200, text: '{"choices": [' }), "endpoint_failure"],
  "an error under a 200": [() => ({ status: 200, text: '{"error":{"code":502}}' }), "endpoint_failure"],
  "a cut-off reply": [() => ({ text: "I have ref", isCutOff: true }), "cut_off"],
  "malformed arguments": [
    () => ({ calls: [["create_refund", '{"payment_id": "pay']] }),
    "malformed_arguments",
  ],
  "an endless loop": [() => ({ calls: [["get_order", { order_id: "100" }]] }), "call_limit"],
};

test.for(Object.keys(FAULTS))("%s is a gap, and no omission", async (name) => {
  const [reply, reason] = FAULTS[name];
  using model = await standInModel(reply);
  const { code, cases } = await replaying(model, { timeoutSeconds: name === "a hang" ? 0.3 : 30 }).replay(
    "--yes",
  );
  expect(code).toBe(3);
  expect(cases[0].findings).toEqual([]);
  expect(cases[0].gaps.map(({ kind }) => kind)).toContain(reason);
});

test("it waits as long as Retry-After asks", async () => {
  const times = [];
  using model = await standInModel((asked) =>
    times.push(Date.now()) === 1 ? { status: 429, headers: { "retry-after": "1" } } : refunding(asked),
  );
  expect((await replaying(model).replay("--yes")).code).toBe(0);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
});

test("a spent budget pauses, and resuming pays for nothing twice", async () => {
  using model = await standInModel(refunding);
  const { replay } = replaying(model, { cases: 4 });
  expect(await replay("--yes", "--max-calls", "5")).toMatchObject({
    code: 3,
    replay: { state: "paused", pause: { reason: "budget" } },
  });
  expect(model.requests).toHaveLength(5);
  expect(await replay("--yes", "--max-calls", "100")).toMatchObject({ code: 0, counts: { pass: 4 } });
  expect(model.requests).toHaveLength(12);
});

test("a killed replay resumes, and asks again only for the reply that never came", async () => {
  using model = await standInModel((asked) => {
    if (model.requests.length === 8) first.child.kill("SIGKILL");
    return model.requests.length === 8 ? { delayMs: 60_000 } : refunding(asked);
  });
  const { replay } = replaying(model, { cases: 4 });
  const first = replay("--yes", "--concurrency", "1");
  expect((await first).code).toBeNull();
  expect(await replay("--yes")).toMatchObject({ code: 0, counts: { pass: 4 } });
  expect(model.requests).toHaveLength(13);
});

test("a key that the endpoint echoes reaches no output and no file", async () => {
  using model = await standInModel(({ headers, body }) => ({
    text: `Your key is ${headers.authorization}`,
    status: JSON.stringify(body).includes("order 100") ? 400 : undefined,
  }));
  const { replay, dir, run } = replaying(model, { cases: 2 });
  const result = await replay("--yes");
  const shown = JSON.stringify([result, run(["show", result.id, "order-101", "--json"])]);
  expect(shown).toContain("[redacted]");
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  for (const text of [shown, ...files.map((one) => readFileSync(join(one.parentPath, one.name), "latin1"))])
    expect(text).not.toContain(KEY);
});

test("the example model replays, once its address is a model that answers", async () => {
  using model = await standInModel(refunding);
  const { start, write, read } = project();
  const examples = join(import.meta.dirname, "../../examples/replay");
  write("model.yaml", read(join(examples, "model.yaml")).replace("http://127.0.0.1:11434", model.url));
  const args = [
    "replay",
    join(examples, "baseline.jsonl"),
    "model.yaml",
    "--tools",
    join(examples, "tools.yaml"),
    "--yes",
  ];
  expect(await start([...args, "--trials", "2"])).toMatchObject({ code: 0, counts: { pass: 2 } });
  expect(model.requests).toHaveLength(12);
});
