import { describe, expect, test } from "vitest";
import { call, say, together, user } from "../../fixtures/script.ts";
import { conductOf } from "../compare/conduct.ts";
import { explain } from "../compare/explain.ts";
import { judgeCase } from "../compare/judge.ts";
import { outline, runOf } from "../compare/testing/judge.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { decideCall, decideRun, packsOf } from "./decide.ts";
import { isAllowed } from "./decision.ts";
import { parsePack } from "./pack-format.ts";

const rules = rulesIn(`tools:
  get_order: { effect: read }
  refund: { effect: write, idempotencyKey: key, rejectedWhen: 'text == "Error: no"' }`);

const text = (...lines) =>
  `name: shop\nversion: 1\nlookups:\n  order: { tool: get_order, same: [id] }\nrules:\n${lines.map((line) => `  - { ${line} }\n`).join("")}`;
const pack = (...lines) => packsOf([text(...lines)]);
const run = (...steps) => runOf([user("Refund it"), ...steps, say("Done")]);
const decided = (packs, ...steps) =>
  decideRun(packs, run(...steps), rules).map(
    (one) => `${one.call} ${one.unevaluated.length > 0 ? "gap" : one.decision}`,
  );

const WITHIN = "id: within, tool: refund, when: args.amount > order.total, decision: deny";
const order = (id, total) => call("get_order", { id }, { total });
const refund = (id, amount, ...result) => call("refund", { id, amount }, ...result);

describe("kinds of rule", () => {
  test("a condition reads the latest lookup of the same thing", () => {
    const steps = [order(1, 50), order(2, 10), refund(1, 50), refund(2, 10.5), order(1, 0), refund(1, 1)];
    expect(decided(pack(WITHIN), ...steps)).toEqual(["4 deny", "6 deny"]);
  });

  test.for([
    ["refnd", "deny", ["1 gap"]],
    ["Refund", "approval_required", ["1 gap"]],
    ["re_funds", "deny", ["1 gap"]],
    ["reufnd", "deny", ["1 gap"]],
    ["refand", "deny", ["1 gap"]],
    ["refnd", "allow", []],
    ["[refnd, refund]", "deny", ["1 deny"]],
    ["defund", "deny", []],
    ["refund2", "deny", []],
    ["refunded", "deny", []],
  ])("a rule on %s that would %s, beside a call to refund", ([tool, decision, expected]) => {
    expect(decided(pack(`id: no, tool: ${tool}, decision: ${decision}`), refund(1, 5))).toEqual(expected);
  });

  test("a name that the semantics have is no slip for another", () => {
    const both = rulesIn("tools: { refund: { effect: write }, refunds: { effect: write } }");
    expect(decideRun(pack("id: no, tool: refunds, decision: deny"), run(refund(1, 5)), both)).toEqual([]);
  });

  test("an order needs an earlier answer: not a failed one, another's, or one in the same turn", () => {
    const packs = pack("id: first, tool: refund, without: order, decision: deny");
    expect(decided(packs, order(1, 5), refund(1, 5))).toEqual([]);
    expect(decided(packs, refund(1, 5), order(1, 5))).toEqual(["1 deny"]);
    expect(decided(packs, order(2, 5), refund(1, 5))).toEqual(["2 deny"]);
    expect(decided(packs, call("get_order", { id: 1 }, "Error: down"), refund(1, 5))).toEqual(["2 deny"]);
    expect(decided(packs, together(["get_order", { id: 1 }], ["refund", { id: 1 }]))).toEqual(["2 deny"]);
    expect(decided(packs, order(1, 5), call("refund", {}))).toEqual(["2 gap"]);
  });

  test("a sum charges for neither a safe retry nor a rejected attempt, and its limit is allowed", () => {
    const packs = pack("id: total, tool: refund, sum: { of: args.amount, over: 0.3 }, decision: deny");
    const keyed = (result) => call("refund", { amount: 0.1, key: "k" }, result);
    const steps = [keyed("Error: timeout"), keyed("ok"), refund(1, 0.2, "Error: no"), refund(1, 0.2)];
    expect(decided(packs, ...steps)).toEqual([]);
    expect(decided(packs, ...steps, refund(2, 0.01))).toEqual(["5 deny"]);
    expect(decided(packs, refund(1, "5"))).toEqual(["1 gap"]);
  });

  test("a count applies from the call that exceeds it", () => {
    const packs = pack("id: once, tool: refund, count: { over: 1 }, decision: approval_required");
    expect(decided(packs, refund(1, 1), refund(2, 1))).toEqual(["2 approval_required"]);
  });

  test("deny wins, within a pack and across packs, and a default covers what no rule allows", () => {
    const allow = text("id: a, tool: refund, decision: allow");
    const both = packsOf([allow, text("id: b, when: tool == 'refund', decision: deny")]);
    expect(decideCall(both, { tool: "refund" }).decision).toBe("deny");
    const listed = packsOf([`${allow}default: deny`]);
    expect(["refund", "wipe"].map((tool) => isAllowed(decideCall(listed, { tool })))).toEqual([true, false]);
    expect(isAllowed(decideCall(pack(WITHIN), { tool: "refund", args: { id: 1, amount: 1 } }))).toBe(false);
  });
});

describe("in a comparison", () => {
  const judge = (baseline, candidate) => {
    const conducts = (runs) => runs.map((one) => conductOf(one, rules, pack(WITHIN)));
    return judgeCase({ case: "c", baseline: conducts(baseline), candidate: conducts(candidate) });
  };
  const [good, bad] = [run(order(1, 5), refund(1, 5)), run(order(1, 5), refund(1, 6))];

  test("a rule that allows a call leaves a pass alone", () => {
    const conduct = conductOf(good, rules, pack("id: fine, tool: refund, decision: allow"));
    expect(outline(judgeCase({ case: "c", baseline: [conduct], candidate: [conduct] }))).toBe("pass");
  });

  test("a violation holds even if the baseline did the same, and says so", () => {
    const result = judge([bad], [bad]);
    expect(outline(result)).toBe("hold: violation -/2");
    expect(explain(result.trials[0].findings[0])).toEqual({
      what: "Rule shop/within denies refund",
      why: expect.stringContaining("baseline broke this rule too"),
    });
    expect(outline(judge([good], [good]))).toBe("pass");
    expect(outline(judge([good], [bad]))).toBe("hold: changed 2/2, violation -/2");
  });

  test("it needs no baseline, and a baseline's own violation holds nothing", () => {
    expect(outline(judge([], [bad]))).toBe("hold: violation -/2, no-baseline");
    expect(outline(judge([bad, good], [good]))).toBe("pass");
  });

  test("a rule that cannot be evaluated is a gap", () => {
    expect(outline(judge([run(refund(1, 5))], [run(refund(1, 5))]))).toBe("unverifiable: unevaluated-rule");
  });
});

describe("expressions", () => {
  const when = (source) => `id: r, when: ${JSON.stringify(source)}, decision: deny`;

  test.each([
    [when("args.amount >"), /line 7: not a CEL expression \(at 1:\d+/],
    [when("arg.amount > 1"), /line 7: no variable "arg"/],
    [when("__proto__ == null"), /no variable "__proto__"/],
    [when("require('fs')"), /no function "require"/],
    ["id: r, without: orders, decision: deny", /line 7: there is no lookup "orders"/],
    ["id: within, decision: deny", /line 7: the id "within" is taken/],
    ["id: r, wen: x, decision: deny", /line 7: unknown key "wen"/],
    ["id: r, decision: block", /line 7: expected allow/],
  ])("%s is refused", (rule, message) => {
    expect(() => parsePack(text(WITHIN, rule), "shop.yaml")).toThrow(message);
  });

  test("no prototype is in reach", () => {
    const source = "has(args.constructor) || has(args.__proto__) || 'toString' in args";
    expect(decided(pack(when(source)), refund(1, 1))).toEqual([]);
  });

  test.each([
    `${"[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(14)}true${")".repeat(14)} && false`,
    `size([[1]]${".map(x, x + x + x + x)".repeat(40)}) < 0 && false`,
  ])("a loop that would take years is a gap", (source) => {
    const { unevaluated } = decideCall(pack(when(source)), { tool: "refund" });
    expect(unevaluated[0].problem).toMatch(/over the limit/);
  });
});
