import { describe, expect, test } from "vitest";
import { call, say, user } from "../../fixtures/script.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { judgeRuns, outline, runOf } from "./testing/judge.ts";
import { check, judged, pay, run, set } from "./testing/tools.ts";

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
