import { describe, expect, test } from "vitest";
import { call, say, together, user } from "../../fixtures/script.ts";
import { judgeRuns, outline, runOf } from "./testing/judge.ts";
import { check, look, pay, rules, run, set } from "./testing/tools.ts";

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
