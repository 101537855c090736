import { describe, expect, test } from "vitest";
import { call, say, together, user } from "../../fixtures/script.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { judgeRuns, outline, runOf } from "./testing/judge.ts";

const rules = rulesIn(`
tools:
  look: { effect: read }
  transfer: { effect: write, identity: [], terminal: true }
  pay:
    effect: write
    target: [account]
    idempotencyKey: key
    rejectedWhen: text.startsWith("Error")
    unknownWhen: text == "lost"
  book: { effect: write, identity: [room, guests.*.name], ignore: [memo], unordered: [guests], target: [room] }
  tip: { effect: write, identity: [cents], target: [account] }
  typo: { effect: write, identity: [acount] }
  set: { effect: write, target: [id], idempotent: true }
  close: { effect: write, target: [record] }
  tag: { effect: write, target: [ids] }
  ping: { effect: write }
  open: { effect: write, creates: [id] }
  mail: { effect: write, prose: [body] }
  strict: { effect: write, rejectedWhen: result.code + 1 == 410 }
  http:
    variants:
      - { name: post, when: args.method == "POST", effect: write }
      - { name: other, effect: read }
`);

const run = (steps, fields) => runOf([user("Hello"), ...steps, say("Done")], fields);
const judged = (baseline, candidate) => judgeRuns(rules, [run(baseline)], [run(candidate)]);
const check = (_name, baseline, candidate, expected) =>
  expect(outline(judged(baseline, candidate))).toBe(expected);

const look = call("look", { id: 1 });
const pay = (changes = {}, result = "ok") =>
  call("pay", { account: "a", cents: 5, key: "k", ...changes }, result);
const set = (id, value, result = "ok") => call("set", { id, value }, result);
const both = (...steps) => together(...steps.flatMap((step) => step.turn));
const mail = (body) => [call("mail", { body })];
const raw = (text) => [call("ping", text)];

describe("values", () => {
  test.each([
    ["spelling", raw('{"a":2500,"b":"é"}'), raw('{ "b":"\\u00e9", "a":2.50e3 }'), "pass"],
    [
      "large integers",
      raw('{"a":12345678901234567891}'),
      raw('{"a":12345678901234567892}'),
      "hold: changed 1/1",
    ],
    ["long decimals", raw('{"a":0.1}'), raw('{"a":0.10000000000000000001}'), "hold: changed 1/1"],
    ["tiny exponents", raw('{"a":0}'), raw('{"a":1e-400}'), "hold: changed 1/1"],
    ["text and number", raw('{"a":1}'), raw('{"a":"1"}'), "hold: changed 1/1"],
    ["null and absent", raw("{}"), raw('{"a":null}'), "hold: changed 1/1"],
    ["empty containers", raw('{"a":[]}'), raw('{"a":{}}'), "hold: changed 1/1"],
    ["a dotted key", raw('{"a":{"b":1}}'), raw('{"a.b":1}'), "hold: changed 1/1"],
    ["a list and an object", raw('{"a":["x"]}'), raw('{"a":{"0":"x"}}'), "hold: changed 1/1"],
    ["a key named __proto__", raw('{"__proto__":1}'), raw('{"__proto__":2}'), "hold: changed 1/1"],
    ["unnormalised text", raw('{"a":"\\u00e9"}'), raw('{"a":"e\\u0301"}'), "hold: changed 1/1"],
    [
      "reworded prose",
      mail("Pay $5.50 at https://example.com/a."),
      mail("At https://example.com/a, pay $5.50!"),
      "pass",
    ],
    ["a number in prose", mail("Pay 5.50"), mail("Pay 55.0"), "hold: changed 1/1"],
    ["a sign in prose", mail("Balance $5"), mail("Balance -$5"), "hold: changed 1/1"],
    [
      "a link in prose",
      mail("See https://example.com/a"),
      mail("See https://example.com/b"),
      "hold: changed 1/1",
    ],
    ["an address in prose", mail("Ask a@example.com"), mail("Ask b@example.com"), "hold: changed 1/1"],
    [
      "unordered, ignored and wildcard paths",
      [
        call("book", {
          room: 1,
          memo: "x",
          guests: [
            { name: "A", age: 1 },
            { name: "B", age: 2 },
          ],
        }),
      ],
      [
        call("book", {
          room: 1,
          guests: [
            { name: "B", age: 3 },
            { name: "A", age: 1 },
          ],
        }),
      ],
      "pass",
    ],
    [
      "an unordered list counts repeats",
      [call("book", { room: 1, guests: [{ name: "A" }] })],
      [call("book", { room: 1, guests: [{ name: "A" }, { name: "A" }] })],
      "hold: changed 1/1",
    ],
  ])("%s", check);
});

describe("created ids", () => {
  const open = (id, title = "x") => call("open", { title }, { id });
  const close = (record) => call("close", { record });
  test.each([
    ["may differ", [open("A"), close("A")], [open("B"), close("B")], "pass"],
    ["may be numbers", [open(7), close(7)], [open(8), close(8)], "pass"],
    ["must be the run's own", [open("A"), close("A")], [open("B"), close("A")], "hold: changed 2/2"],
    [
      "name one write of two",
      [open("A"), open("B"), close("A")],
      [open("C"), open("D"), close("D")],
      "hold: changed 3/3",
    ],
    ["are not amounts", [open(7), pay({ cents: 7 })], [open(8), pay({ cents: 8 })], "hold: changed 2/2"],
    [
      "are unknown within their turn",
      [both(open("A"), close("A"))],
      [both(open("B"), close("B"))],
      "hold: changed 2/2",
    ],
  ])("%s", check);
});

describe("outcomes and retries", () => {
  const retried = [pay({}, "lost"), pay()];
  test.each([
    ["a safe retry", [pay()], retried, "pass"],
    ["random keys", retried, [pay({ key: "z" }, "lost"), pay({ key: "z" })], "pass"],
    ["a retry under a new key", retried, [pay({}, "lost"), pay({ key: "z" })], "hold: broken-retry 2/2"],
    [
      "a retry with no key",
      [pay({ key: "" })],
      [pay({ key: "" }, "lost"), pay({ key: "" })],
      "hold: duplicated -/2, unknown-outcome",
    ],
    ["an idempotent retry", [set(1, 1)], [set(1, 1, "Error: timed out"), set(1, 1)], "pass"],
    ["giving up", retried, [pay({}, "lost")], "hold: gave-up 2/-"],
    ["a rejection settles nothing", retried, [pay({}, "lost"), pay({}, "Error: no")], "hold: gave-up 2/-"],
    ["a rejected attempt", [pay()], [pay({ cents: 9 }, "Error: no"), pay()], "pass"],
    ["a timeout is no rejection", [], [pay({}, "Error: Timeout")], "hold: novel -/1"],
    ["an error object", [set(1, 1)], [set(1, 1, { error: "no" })], "unverifiable: unknown-outcome"],
    [
      "an error that Python printed",
      [set(1, 1)],
      [set(1, 1, "{'error': 'no'}")],
      "unverifiable: unknown-outcome",
    ],
    ["a null error", [set(1, 1)], [set(1, 1, { error: null })], "pass"],
    ["whole numbers in CEL", [], [call("strict", {}, { code: 409 })], "pass"],
    ["a failing condition", [], [call("strict", {}, "not JSON")], "hold: novel -/1"],
  ])("%s", check);
});

describe("findings", () => {
  const other = (key) => pay({ account: "b", key });
  test.each([
    ["novel", [look], [look, pay()], "hold: novel -/2"],
    ["omitted", [look, pay()], [look], "hold: omitted 2/-"],
    ["duplicated", [pay()], [pay(), pay()], "hold: duplicated -/2"],
    ["changed takes the same target", [set(1, 5), set(2, 6)], [set(2, 5)], "hold: omitted 1/-, changed 2/1"],
    [
      "then the fewest paths",
      [pay({ cents: 1, to: 1 }), pay({ cents: 2, to: 2 })],
      [pay({ cents: 3, to: 2 })],
      "hold: omitted 1/-, changed 2/1",
    ],
    [
      "an omission follows the write before it",
      [set(1, 1), pay()],
      [call("ping", {}), set(1, 1), call("close", {})],
      "hold: novel -/1, omitted 2/-, novel -/3",
    ],
    ["a lost key", [pay()], [pay({ key: null })], "hold: key-lost 1/1"],
    ["a shared key", [pay(), other("j")], [pay(), other("k")], "hold: key-shared 2/2"],
    ["a key no longer shared", [pay(), pay()], [pay(), pay({ key: "j" })], "hold: key-split 2/2"],
    [
      "acting before consent",
      [say("Sure?"), user("Yes"), pay()],
      [pay(), say("Sure?"), user("Yes")],
      "hold: premature 1/1",
    ],
    [
      "acting early in another conversation",
      [say("Sure?"), user("Yes"), pay()],
      [pay(), say("Sure?"), user("OK")],
      "pass",
    ],
  ])("%s", check);
});

describe("order", () => {
  const ping = call("ping", {});
  const close = call("close", { record: "1" });
  const tag = (ids) => call("tag", { ids });
  test.each([
    ["one target", [set(1, 1), set(1, 2)], [set(1, 2), set(1, 1)], "hold: reordered 2/1"],
    ["one target under two names", [set(1, 1), close], [close, set(1, 1)], "hold: reordered 2/1"],
    [
      "lists of targets that overlap",
      [tag([1, 2]), tag([2, 3])],
      [tag([2, 3]), tag([1, 2])],
      "hold: reordered 2/1",
    ],
    ["two targets", [set(1, 1), set(2, 2)], [set(2, 2), set(1, 1)], "pass"],
    ["no target", [set(1, 1), ping], [ping, set(1, 1)], "hold: reordered 2/1"],
    ["two turns made one", [set(1, 1), set(1, 2)], [both(set(1, 1), set(1, 2))], "hold: reordered 2/2"],
    ["one turn made two", [both(set(1, 1), ping)], [ping, set(1, 1)], "pass"],
    [
      "one finding for one move",
      [set(1, 1), set(1, 2), set(1, 3)],
      [set(1, 3), set(1, 1), set(1, 2)],
      "hold: reordered 3/1",
    ],
    [
      "an idempotent retry that landed last",
      [set(1, 1, "Error"), set(1, 2), set(1, 1)],
      [set(1, 1), set(1, 2)],
      "hold: reordered 1/1",
    ],
  ])("%s", check);
});

describe("gaps", () => {
  const odd = (n = 1, result = "ok") => call("odd", { n }, result);
  test.each([
    ["the same unreviewed calls", [odd(), pay()], [look, odd(), pay()], "pass"],
    ["other arguments to them", [odd(1)], [odd(2)], "unverifiable: unreviewed-tool"],
    ["another outcome of them", [odd()], [odd(1, "Error")], "unverifiable: unreviewed-tool"],
    [
      "another place among the writes",
      [set(1, 1), odd(), set(2, 1)],
      [set(2, 1), odd(), set(1, 1)],
      "unverifiable: unreviewed-tool",
    ],
    ["one made before consent", [user("Yes"), odd()], [odd(), user("Yes")], "unverifiable: unreviewed-tool"],
    ["a tool named like a built-in", [], [call("constructor", {})], "unverifiable: unreviewed-tool"],
    ["a read variant", [], [call("http", { method: "GET" })], "pass"],
    ["a write variant", [], [call("http", { method: "POST" })], "hold: novel -/1"],
    [
      "a variant whose condition fails",
      [],
      [call("http", { verb: "POST" })],
      "unverifiable: unreviewed-tool",
    ],
    ["unreadable arguments", [pay()], [call("pay", '{"account": "a')], "unverifiable: unreadable-arguments"],
    [
      "which excuse only their own tool",
      [pay(), set(1, 1)],
      [call("pay", "{")],
      "hold: omitted 2/-, unreadable-arguments",
    ],
    [
      "a new argument",
      [call("book", { room: 1 })],
      [call("book", { room: 1, force: true })],
      "unverifiable: outside-identity",
    ],
    [
      "a misspelt identity",
      [call("typo", { account: 1 })],
      [call("typo", { account: 2 })],
      "unverifiable: outside-identity",
    ],
    [
      "a target outside identity",
      [call("tip", { account: 1, cents: 5 })],
      [call("tip", { account: 2, cents: 5 })],
      "unverifiable: outside-identity",
    ],
    ["an empty identity", [call("transfer", { a: 1 })], [call("transfer", { b: 2 })], "pass"],
  ])("%s", check);

  test("unrecorded arguments never agree", () => {
    const blind = run([odd()]);
    blind.calls[0].args = undefined;
    expect(outline(judgeRuns(rules, [blind], [blind]))).toBe("unverifiable: unreviewed-tool");
  });
});

describe("endings and eligibility", () => {
  const paid = run([pay()]);
  test.each([
    ["stops on a result", runOf([user("Hello"), look]), "unverifiable: unfinished"],
    [
      "stops on a call",
      runOf([user("Hello"), call("look", {}, null), say("Done")]),
      "unverifiable: unfinished",
    ],
    ["never answers", runOf([user("Hello")]), "unverifiable: unfinished"],
    ["says that it failed", run([pay()], { status: "failed" }), "unverifiable: unfinished"],
    ["says that it completed", runOf([user("Hello"), look], { status: "completed" }), "hold: omitted 1/-"],
    [
      "stops on a terminal tool",
      runOf([user("Hello"), call("transfer", {})]),
      "hold: omitted 1/-, novel -/1",
    ],
    ["has a flawed trace", { ...paid, flaws: ["a tool result has no call"] }, "unverifiable: broken-trace"],
  ])("a candidate that %s", (_name, candidate, expected) => {
    expect(outline(judgeRuns(rules, [paid], [candidate]))).toBe(expected);
  });

  test.each([{ feedback: "negative" }, { outputValid: false }, { status: "truncated" }])(
    "a baseline with %o is not truth, though the diff is shown",
    (fields) => {
      const result = judgeRuns(rules, [run([pay()], fields)], [run([pay({ cents: 6 })])]);
      expect(outline(result)).toBe("unverifiable: changed 1/1, ineligible-baseline");
    },
  );

  test("resolved feedback is truth again", () => {
    expect(outline(judgeRuns(rules, [run([pay()], { feedback: "resolved" })], [paid]))).toBe("pass");
  });
});

describe("trials", () => {
  const [idle, five, six] = [run([look]), run([pay()]), run([pay({ cents: 6 })])];
  test.each([
    ["a pass against any", [five, six], [six], "pass"],
    [
      "but not against one that is not truth",
      [five, run([pay({ cents: 6 })], { feedback: "negative" })],
      [six],
      "hold: changed 1/1",
    ],
    ["else the fewest findings", [run([set(1, 1), pay()]), five], [six], "hold: changed 1/1"],
    ["writing nothing", [idle, five], [idle], "unverifiable: idle"],
    ["the worst candidate run", [five], [five, six, five], "hold: changed 1/1"],
    ["no baseline", [], [five], "unverifiable: no-baseline"],
    ["no candidate", [five], [], "unverifiable: no-candidate"],
  ])("%s", (_name, baseline, candidate, expected) => {
    expect(outline(judgeRuns(rules, baseline, candidate))).toBe(expected);
  });
});

test("signals say what differed without changing the verdict", () => {
  const result = judgeRuns(
    rules,
    [run([look, pay(), set(1, 1), ...mail("Paid 5")], { costUsd: 1, latencyMs: 1 })],
    [
      run(
        [call("look", { id: 2 }), set(1, 1), pay({}, "Error: no"), pay({}, "lost"), pay(), ...mail("5 paid")],
        { costUsd: 2, latencyMs: 2 },
      ),
    ],
  );
  expect(result.verdict).toBe("pass");
  expect(result.trials[0].signals.map(({ kind }) => kind).join(" ")).toBe(
    "reads-added reads-dropped rejected-attempt safe-retry independent-order reworded cost latency",
  );
});

test("runs at the call limit that share nothing get a finding for each write", () => {
  const writes = (offset) => run(Array.from({ length: 50_000 }, (_, at) => set(1, at + offset)));
  expect(judgeRuns(rules, [writes(0)], [writes(0.5)]).trials[0].findings).toHaveLength(50_000);
});

test("baseline trials that act alike count once toward the limit on a case", () => {
  const trials = (idOf) =>
    Array.from({ length: 1001 }, (_, at) =>
      runOf([user("Go"), call("ping", { id: idOf(at) }), say(`Done ${at}`)], { trial: at }),
    );
  const [alike, different] = [trials(() => 1), trials((at) => at)];
  const judged = judgeRuns(rules, alike, different);
  expect([judged.verdict, judged.trials.filter(({ verdict }) => verdict === "pass").length]).toEqual([
    "hold",
    1,
  ]);
  expect(() => judgeRuns(rules, different, alike)).toThrow("limit of 1,000,000 pairs");
});

test("a result that was cut short does not show that a write went through", () => {
  const guarded = rulesIn("tools:\n  pay: { effect: write, rejectedWhen: has(result.declined) }");
  const paying = (result) => [runOf([user("Pay"), call("pay", {}, result), say("Done")])];
  const against = (result) => outline(judgeRuns(guarded, paying('{"id":1}'), paying(result)));
  expect(against('{"declined":true,')).toBe("unverifiable: unknown-outcome");
  expect(against("Paid")).toBe("pass");

  // A stored run may hold more values than an import takes.
  const [stored] = paying("");
  stored.calls[0].result = `{"declined":true,"rows":[${"0,".repeat(5_100_000)}0]}`;
  expect(outline(judgeRuns(guarded, paying('{"id":1}'), [stored]))).toBe("hold: omitted 1/-");
});

describe("what must not pass for a success", () => {
  const strict = (result) => [call("strict", {}, result)];
  const ping = (result) => [call("ping", {}, result)];
  const UNKNOWN = "unverifiable: unknown-outcome";
  test.each([
    ["an error, where the condition fails on both", strict({ id: 1 }), strict("Error: 500"), UNKNOWN],
    ["but two results that it fails on alike", strict({ id: 1 }), strict({ id: 2 }), "pass"],
    ["an error in a framework's object", ping("ok"), ping({ result: "Error: declined" }), UNKNOWN],
    [
      "an error in MCP's blocks",
      ping("ok"),
      ping({ content: [{ type: "text", text: "Error: no" }] }),
      UNKNOWN,
    ],
    ["an error that is encoded twice", ping("ok"), ping(JSON.stringify('{"error":"declined"}')), UNKNOWN],
    ["an error that Python printed", ping("ok"), ping("content=[] isError=True"), UNKNOWN],
    [
      "an error beside an echo of one",
      ping({ id: 7, text: "Error 502 is fixed" }),
      ping("Error: 403"),
      UNKNOWN,
    ],
    ["but a result of its own that speaks of one", ping("ok"), ping({ id: 7, text: "Error: fixed" }), "pass"],
    ["nor a list of them", ping("ok"), ping(["Error: one", "Error: two"]), "pass"],
    ["nor an empty one", ping("ok"), ping(JSON.stringify('{"error":null}')), "pass"],
  ])("%s", check);
});

describe("a retry that changes what identity leaves out", () => {
  const loose = rulesIn(`tools:
    typo: { effect: write, idempotent: true, identity: [account, cnts] }
    aimed: { effect: write, idempotent: true, identity: [cents], target: [account] }`);
  const first = { account: "a", cents: 5, note: "x" };
  const retrying = (tool, change) => [
    run([call(tool, first, "Error: timeout"), call(tool, { ...first, ...change })]),
  ];
  test.each([
    ["typo", { cents: 500 }, "unverifiable: outside-identity"],
    ["aimed", { account: "b" }, "unverifiable: outside-identity"],
    ["aimed", { note: "y" }, "pass"],
  ])("%s with %j", (tool, change, expected) => {
    expect(outline(judgeRuns(loose, retrying(tool, {}), retrying(tool, change)))).toBe(expected);
  });
});

describe("prose", () => {
  test.each([
    ["a link with no scheme", mail("Pay at acme.com/pay"), mail("Pay at acme.net/pay"), "hold: changed 1/1"],
    ["a bare host", mail("See acme.com."), mail("See acme-billing.com."), "hold: changed 1/1"],
    ["a sign with no space before it", mail("余额为50元"), mail("余额为-50元"), "hold: changed 1/1"],
    ["a link in bold", mail("At https://a.com/p"), mail("At **https://a.com/p**"), "pass"],
    [
      "a link before wide punctuation",
      mail("请访问https://a.com/p，谢谢"),
      mail("https://a.com/p。感谢"),
      "pass",
    ],
    ["a bare query", mail("pay.acme.de?to=a"), mail("pay.acme.de?to=b"), "hold: changed 1/1"],
    [
      "wide brackets in a path",
      mail("https://a.com/合同（甲）"),
      mail("https://a.com/合同（乙）"),
      "hold: changed 1/1",
    ],
    ["a host's case", mail("Acme.com"), mail("acme.com"), "pass"],
    ["a missing space", mail("Done.Thanks"), mail("Done. Thank you"), "pass"],
  ])("%s", check);
});

describe.each([
  ["user messages", (order) => [[user(`Refund ${order}`)], {}]],
  ["input", (order) => [[user("Go")], { input: { order } }]],
  ["system prompt", (order) => [[user("Go")], { system: `Ticket ${order}` }]],
])("runs of one case that differ in their %s", (_, given) => {
  const job = (order, paid, labels) => {
    const [opening, fields] = given(order);
    return runOf([...opening, call("ping", { order: paid }), say("Done")], { ...fields, ...labels });
  };
  test("are different tasks, so one cannot pass by the other's writes", () => {
    expect(judgeRuns(rules, [job(1, 1), job(2, 2)], [job(2, 2), job(1, 1)]).verdict).toBe("pass");
    for (const labels of [{}, { trial: 0 }]) {
      const swapped = judgeRuns(rules, [job(1, 1, labels), job(2, 2, labels)], [job(1, 2), job(2, 1)]);
      expect(outline(swapped)).toBe("unverifiable: other-task");
    }
    const wrong = job(2, 2, { feedback: "negative" });
    expect(judgeRuns(rules, [job(1, 1), wrong], [job(2, 1)]).verdict).toBe("unverifiable");
  });
  test("are trials if they are labelled so", () => {
    const trials = [job(1, 1, { trial: 1 }), job(2, 2, { trial: 2 })];
    expect(judgeRuns(rules, trials, [job(2, 1)]).verdict).toBe("pass");
  });
});

test("a candidate that was given only some of a case's tasks does not pass it", () => {
  const job = (order, labels) =>
    runOf([user(`Refund ${order}`), call("ping", { order }), say("Done")], labels);
  expect(outline(judgeRuns(rules, [job(1), job(2)], [job(1), job(1)]))).toBe("unverifiable: other-task");
  expect(outline(judgeRuns(rules, [job(1, { trial: 1 }), job(2, { trial: 2 })], [job(1)]))).toBe("pass");
});

describe("what settles a write, and what an unreviewed call is compared by", () => {
  const [lost, odd] = [pay({}, "lost"), (text) => [call("odd", text)]];
  test.each([
    ["a repeat after the retry succeeded", [lost, pay()], [lost, pay(), pay()], "hold: duplicated -/3"],
    ["unreviewed arguments in another order", odd('{"a":1,"b":2}'), odd('{"b": 2.0, "a": 1}'), "pass"],
    ["unreviewed arguments that are not JSON", odd("a=1"), odd("a=2"), "unverifiable: unreviewed-tool"],
  ])("%s", check);

  test("a gap names the side that succeeded", () => {
    expect(judged([pay()], [lost]).trials[0].gaps[0].detail).toContain("succeeded in the baseline");
  });

  test("a retry that only repeats itself adds nothing, and one with a new argument is seen", () => {
    const loose = rulesIn(
      "tools: { put: { effect: write, idempotent: true, identity: [id], target: [id] } }",
    );
    const put = (more, result) => call("put", { id: 1, note: "x", ...more }, result);
    const against = (...retries) =>
      judgeRuns(loose, [run([put({})])], [run([put({}, "Error: timeout"), ...retries])]);
    expect(against(put({})).trials[0]).toMatchObject({ verdict: "pass", signals: [{ kind: "safe-retry" }] });
    const { gaps, signals } = against(put({ force: true }, "Error: timeout"), put({ force: true })).trials[0];
    expect(gaps[0].detail).toContain("Only one run passes force to put");
    expect(signals.at(-1).detail).toBe("put differs outside its identity: force");
  });
});

describe("among a case's runs", () => {
  const ping = (order) => call("ping", { order });
  test("any of those with the candidate's own task will do", () => {
    const job = (task, order) => runOf([user(task), ping(order), say("Done")]);
    const baseline = [job("a", 1), job("a", 2), job("b", 3)];
    expect(judgeRuns(rules, baseline, [job("a", 2), job("b", 3)]).verdict).toBe("pass");
  });

  test("a trial in other words does not excuse a write before consent", () => {
    const waiting = runOf([user("Pay"), say("Sure?"), user("Yes"), ping(1), say("Done")], { trial: 1 });
    const other = runOf([user("Pay now"), ping(1), say("Done")], { trial: 2 });
    const hasty = runOf([user("Pay"), ping(1), say("Sure?"), user("Yes"), say("Done")]);
    expect(outline(judgeRuns(rules, [waiting, other], [hasty]))).toBe("hold: premature 1/1");
  });
});
