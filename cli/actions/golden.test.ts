import { expect, test } from "vitest";
import { CASES, recentInputs, results } from "../../fixtures/demo/golden.ts";
import { standInModel } from "../../fixtures/endpoint.ts";
import { call, jsonLines, nativeRun, say, user } from "../../fixtures/script.ts";
import { project, SIDES, TOOLS } from "../testing/project.ts";

function withSet(cases = CASES) {
  const folder = project();
  folder.write("golden/set.json", '{"name": "refunds"}');
  for (const [at, one] of cases.entries())
    folder.write(`golden/cases/${100 + at}.json`, JSON.stringify(one, null, 1));
  const score = (name, lines) => {
    folder.write(`${name}.jsonl`, jsonLines(lines));
    return folder.json([
      "score",
      "--golden",
      "golden",
      "--results",
      `${name}.jsonl`,
      "--out",
      `${name}.json`,
    ]);
  };
  const gate = (...more) =>
    folder.json(["gate", "--baseline", "old.json", "--candidate", "new.json", ...more]);
  return { ...folder, score, gate };
}

test("recorded results are scored, and the gate lists what flipped, apart from held-out cases", () => {
  const { score, gate, read } = withSet();
  expect(score("old", results([], 0.01, 100))).toMatchObject({
    code: 0,
    set: "refunds",
    version: 1,
    cases: 40,
    passed: 40,
    cost_usd: 0.4,
  });
  expect(score("new", results([1, 4, 9], 0.01, 100).slice(1))).toMatchObject({
    passed: 36,
    pass_rate: 0.9,
    error_rate: 0.025,
  });
  expect(read("new.json")).not.toContain("refund-05");
  expect(gate()).toMatchObject({
    code: 1,
    breaches: { length: 2 },
    flipped: [{ id: "refund-01" }, { id: "refund-02" }],
    test: { p: expect.closeTo(0.125) },
    heldOutGap: { widened: true },
  });
  expect(gate("--max-pass-drop", "0.1", "--max-error-increase", "0.025").code).toBe(0);
});

const REPORT = { set: "a", version: 1, cases: 10, pass_rate: 0.9, cost_usd: 1, error_rate: 0.1 };

test.for([
  [{}, {}, 0],
  [{}, { cost_usd: 1.15 }, 0],
  [{}, { cost_usd: 1.151 }, 1],
  [{ cost_usd: 0 }, { cost_usd: 0 }, 0],
  [{ cost_usd: 0 }, { cost_usd: 1e-6 }, 1],
  [{}, { pass_rate: 0.89 }, 1],
  [{}, { error_rate: 0.11 }, 1],
  [{}, { pass_rate: undefined }, 2],
  [{}, { cost_usd: null }, 2],
  [{}, { cost_usd: 0, uncosted: 10 }, 2],
  [{}, { results: [{ id: "a", passed: false }] }, 2],
  [{}, { set: "b" }, 2],
  [{}, { version: 2 }, 2],
  [{}, { cases: 11 }, 2],
  [{}, { pass_rate: 1 }, 1, "--require-better"],
])("the gate on %j and %j exits %i", ([old, now, code, ...more]) => {
  const { write, gate } = withSet([]);
  write("old.json", JSON.stringify({ ...REPORT, ...old }));
  write("new.json", JSON.stringify({ ...REPORT, ...now }));
  expect(gate(...more).code).toBe(code);
});

test("a candidate is run on each case, and a rubric passes only when a grader says so", async () => {
  const rubric = { step: "reply", criteria: ["It is polite"] };
  const { write, start } = withSet(
    ["Please", "Now", "Mumble"].map((word) => ({ id: word, input: { word }, rubric })),
  );
  using grader = await standInModel(({ body }) => {
    const { output } = JSON.parse(body.messages.at(-1).content);
    return {
      text:
        output === "Mumble"
          ? "Hard to say"
          : JSON.stringify({ pass: output === "Please", reasons: ["Rude"] }),
    };
  });
  write("echo.yaml", "{ kind: artifact, output: { reply: input.word } }");
  write("grader.yaml", `{ provider: openai, url: "${grader.url}", model: judge }`);
  const args = ["score", "--golden", "golden", "--candidate", "echo.yaml"];
  expect((await start(args)).passed).toBe(0);
  expect((await start([...args, "--grader", "grader.yaml"])).code).toBe(2);
  expect(grader.requests).toEqual([]);
  expect(await start([...args, "--grader", "grader.yaml", "--yes"])).toMatchObject({
    passed: 1,
    failures: [
      { id: "Now", reason: "rubric: Rude" },
      { id: "Mumble", reason: expect.stringContaining("ungraded") },
    ],
  });
});

test.for([
  [[], "at least one case"],
  [[CASES[0], CASES[0]], 'the id "refund-01" is also in'],
  [[{ id: "a", input: 1, asert: ["false"] }], '100.json, line 4: unknown key "asert"'],
  [[{ id: "a", input: 1, assert: ["true", "1 +"] }], "100.json, line 6: syntax error at column 4"],
])("a faulty set is refused (%#)", ([cases, cause]) => {
  expect(withSet(cases).json(["validate", "golden"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});

test("a repeated key is refused, since its first checks would not run", () => {
  const { write, json } = withSet([]);
  write("golden/cases/a.json", '{"id": "a", "input": {},\n"assert": ["1 == 2"],\n"assert": []}');
  expect(json(["validate", "golden"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("a.json, line 3"),
  });
});

test("drift is an alert that names the field", () => {
  const { write, json } = withSet();
  write("recent.jsonl", jsonLines(recentInputs()));
  const { code, fields, suggestions } = json(["drift", "recent.jsonl", "--golden", "golden"]);
  expect([code, fields[0].field]).toEqual([1, "input.reason"]);
  expect(suggestions[0].text).toContain("subscription");
});

test("drift's suggestions leave out what only a run's calls show to be personal", () => {
  const { write, json } = withSet();
  const runs = recentInputs().map((line, at) =>
    nativeRun([user("Hello"), call("get_customer", { user_id: `tc_${at}` }), say("Hello")], {
      input: { ...(line.input ?? line), note: `I am tc_${at}` },
    }),
  );
  write("recent.jsonl", jsonLines(runs));
  const { suggestions } = json(["drift", "recent.jsonl", "--golden", "golden"]);
  expect(new Set(suggestions.map(({ text }) => JSON.parse(text).input.note))).toEqual(new Set(["I am id_1"]));
});

test("a held case becomes a regression case that the baseline passes and the candidate fails", () => {
  const { json, write, read } = project();
  const { id } = json(["compare", ...SIDES, ...TOOLS, "--save", "--workspace", "."]);
  const args = ["regression-case", id, "refund-1849", "--golden", "golden"];
  expect(json(args).code).toBe(2);
  const draft = json([...args, "--yes"]);
  const passed = SIDES.map((side) => {
    write("runs.jsonl", read(side).replace('"refund-1849"', `"${draft.id}"`));
    return json(["score", "--golden", "golden", "--runs", "runs.jsonl", ...TOOLS]).passed;
  });
  expect(passed).toEqual([1, 0]);
});

test("personal values are replaced the same way everywhere", () => {
  const { json, write } = project();
  const person = { name: "Test Customer", email: "tc@shop.test", user_id: "tc_4471" };
  const steps = [
    user("I am Test Customer (tc_4471), at tc@shop.test or TC@shop.test, in Flat 9."),
    call("get_customer", {}, person),
    say("Hello"),
  ];
  write("runs.jsonl", jsonLines([nativeRun(steps, { case: "one" })]));
  const { text } = json(["regression-case", "runs.jsonl", "one", "--replace", "Flat 9"]);
  expect(JSON.parse(text).input.task).toBe(
    "I am Person1 Person2 (id_1), at person1@example.com or person1@example.com, in Value1.",
  );
});

test("policy check lists violations, and the flip report shows what a new limit changes", () => {
  const { json, write } = project();
  const pack = (limit) =>
    `{ name: p, version: 1, rules: [{ id: big, tool: create_refund, when: args.amount_cents > ${limit}, decision: deny }] }`;
  write("old.yaml", pack(6000));
  write("new.yaml", pack(9000));
  const { code, calls } = json(["policy", "check", SIDES[0], "--pack", "old.yaml", ...TOOLS]);
  expect(code).toBe(1);
  expect(json(["policy", "check", SIDES[0], "--pack", "new.yaml", ...TOOLS]).code).toBe(0);
  expect(json(["policy", "flips", "old.yaml", "new.yaml", SIDES[0], ...TOOLS]).groups).toMatchObject([
    { from: { decision: "deny", rule: "p/big" }, to: { decision: "allow" }, count: calls.length },
  ]);
});
