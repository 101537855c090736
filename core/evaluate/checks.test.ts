import { expect, test } from "vitest";
import { parseJson } from "../json/exact.ts";
import { Checker } from "./checks.ts";

const steps = parseJson(
  '{"a":{"output":{"n":3,"s":"b","list":[1,{"k":2}],"none":null,"empty":{},"id":107505301260286111}}}',
);
const reasons = (checks, run = { state: "completed" }) =>
  new Checker().reasons({ id: "x", input: { x: 0.1 }, ...checks }, { steps, run });
const holds = (source) => reasons({ assert: [source.replaceAll("$", "steps.a.output.")] }).length === 0;

test.for([
  "true or false and false",
  "not 1 == 2",
  "5 - 2 - 1 == 2 and -$n + 4 == 1",
  "input.x + 0.2 == 0.3",
  "$id - 1 == 107505301260286110",
  "$s in ['a', \"b\"] # a comment",
  "$list.1.k == 2 and len($list) == 2 and len('é😀') == 2",
  "$missing == null and $s + 1 == null and len(3) == null",
  "$s < 'c' and $n >= 3 and $n <= 3",
  "not ($none or 0 or '' or [] or $empty or false)",
])("%s holds", (source) => {
  expect(holds(source)).toBe(true);
});

test.for([
  "$missing < 1",
  "$missing >= $missing",
  "'1' < 2",
  "'1' == 1",
  "true == 1",
  "'b' in 'abc'",
  "$n > 3",
  "$id == 107505301260286110",
  "$empty",
])("%s fails", (source) => {
  expect(holds(source)).toBe(false);
});

test.for([
  ["1 < 2 < 3", "column 7"],
  ["$n * 2", 'unexpected "$"'],
  ["eval('1')", 'no function "eval"'],
  ["1 ==\n'open", "line 2, column 1"],
  ["", "expected a value"],
  [`${"(".repeat(99)}1${")".repeat(99)}`, "limit of 64 levels"],
  [`1${" + 1".repeat(9999)}`, "limit of 2000 tokens"],
])("bad syntax fails the case and says where (%#)", ([source, cause]) => {
  expect(reasons({ assertions: [source] })).toEqual([expect.stringContaining(cause)]);
});

test.for([
  "input.constructor",
  "input.__proto__",
  "$list.length",
  "$s.length",
  "$id.rawJSON",
  "process",
  "globalThis.process",
])("%s reaches nothing", (path) => {
  expect(holds(`${path} == null`)).toBe(true);
});

test("expect is deep equality, and a missing path fails even against null", () => {
  expect(reasons({ expect: { "steps.a.output.list": [1, { k: 2 }], "steps.a.output.none": null } })).toEqual(
    [],
  );
  expect(reasons({ expect: { "steps.a.output.gone": null, "steps.a.output.n": "3" } })).toHaveLength(2);
});

test.for([{ state: "failed" }, { state: "timed_out" }, { state: "running" }, {}])(
  "a run of %j never passes",
  (run) => {
    expect(reasons({}, run)).toHaveLength(1);
  },
);

test("another state is no error only where the case asks for it", () => {
  const under = (source) => reasons({ assert: [source] }, { state: "parked" }).length;
  expect(
    [
      "run.state == 'parked'",
      "true and run.state in ['parked']",
      "input.x != 'parked'",
      "true # 'parked'",
    ].map(under),
  ).toEqual([0, 0, 1, 1]);
});

test("a dash may be part of a step's id", () => {
  const check = (source) =>
    new Checker().reasons(
      { input: { n: 1 }, assert: [source] },
      { steps: { "risk-check": { n: 3 }, "step-2": { n: 1 } }, run: { state: "completed" } },
    );
  expect(check("steps.risk-check.n-input.n-1 == steps.step-2.n")).toEqual([]);
});

test.for(["not (1e1001 > 100)", "not (1e-1001 + 5000 > 100)"])(
  "%s fails, since it cannot be worked out",
  (source) => {
    expect(reasons({ assert: [source] })).toEqual([expect.stringContaining("limit of 1000")]);
  },
);
