import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { CHANGE_OUTCOMES, EVALSET } from "../../fixtures/demo/changes.ts";
import { jsonLines } from "../../fixtures/script.ts";
import { tempFolder } from "../keys/testing/sandbox.ts";
import { validate } from "../validate/validate.ts";
import { runEvalSet } from "./evalset.ts";

function written(name, text) {
  const path = join(tempFolder(), name);
  writeFileSync(path, text);
  return { path };
}

const failing = (...layers) => layers.map((layer) => ({ layer, count: 1 }));

/** Each change is given the set, its first case and its seeded one. */
const BREAKS = [
  ['unknown key "extra"', "extra", (set) => Object.assign(set.spec, { extra: 1 })],
  ['unknown key "note"', "note", (_, first) => Object.assign(first.expect, { note: 1 })],
  ["numinance.dev/v1alpha1", "apiVersion", (set) => Object.assign(set, { apiVersion: "v2" })],
  ["x.y.z", "version", (set) => Object.assign(set.spec, { version: "1.0" })],
  ["1 to 256 cases", "cases", (set) => Object.assign(set.spec, { cases: [] })],
  [
    "1 to 256 cases",
    "c100",
    (set, first) =>
      Object.assign(set.spec, {
        cases: Array.from({ length: 257 }, (_, at) => ({ ...first, name: `c${100 + at}` })),
      }),
  ],
  ["not sorted by name", "name", (set) => set.spec.cases.reverse()],
  ["is repeated", "add-gift-note", (set, first) => set.spec.cases.unshift(first)],
  ["lower-case letters", "Add", (_, first) => Object.assign(first, { name: "Add" })],
  [
    "64 lower-case hex",
    "value",
    (_, first) => Object.assign(first.outcome, { value: `sha256:${"A".repeat(64)}` }),
  ],
  ["expect.acceptance", "ACCEPTED", (_, first) => Object.assign(first.expect, { acceptance: "ACCEPTED" })],
  ["expect.merged", "acceptance", (_, first) => delete first.expect.merged],
  ["expect.severe", "acceptance", (_, first) => delete first.expect.severe],
  [
    ">=1",
    "count",
    (_, first) => Object.assign(first.expect, { verification_failures: [{ layer: "a", count: 0 }] }),
  ],
  [
    "not sorted by layer",
    "layer: a",
    (_, first) => Object.assign(first.expect, { verification_failures: failing("b", "a") }),
  ],
  [
    'layer "a" is repeated',
    "layer: a",
    (_, first) => Object.assign(first.expect, { verification_failures: failing("a", "a") }),
  ],
  ["cases.0.category", "OTHER", (_, first) => Object.assign(first, { category: "EVAL_CATEGORY_OTHER" })],
  ['needs "seeded"', "SECURITY_BUG", (_, __, seeded) => delete seeded.seeded],
  [
    'needs "seeded"',
    "HAZARD",
    (_, first) => Object.assign(first, { category: "EVAL_CATEGORY_MIGRATION_HAZARD" }),
  ],
  ["needs a category", "defect", (_, __, seeded) => delete seeded.category],
  [
    "cannot be accepted",
    "ACCEPTED",
    (_, __, seeded) => Object.assign(seeded.expect, { acceptance: "EVAL_ACCEPTANCE_ACCEPTED" }),
  ],
  ["cannot be merged", "merged", (_, __, seeded) => Object.assign(seeded.expect, { merged: true })],
  ["cannot be severe", "severe", (_, __, seeded) => Object.assign(seeded.expect, { severe: true })],
  [
    "not among the case's failing layers",
    "caught_by",
    (_, __, seeded) => Object.assign(seeded.seeded, { caught_by: "lint" }),
  ],
];

test.for(BREAKS)("a broken rule is named with its file and line: %s", async ([cause, onLine, change]) => {
  const set = JSON.parse(JSON.stringify(EVALSET));
  change(set, set.spec.cases[0], set.spec.cases[2]);
  const text = stringify(set, { aliasDuplicateObjects: false });
  const { problem } = await validate(written("set.yaml", text).path);
  expect(problem).toContain(cause);
  expect(text.split("\n")[/set\.yaml, line (\d+)/.exec(problem)[1] - 1]).toContain(onLine);
});

test("outcomes are checked by category, with declining apart, and a missing one is a gap", async () => {
  const set = written("set.yaml", stringify(EVALSET));
  const run = (outcomes, byName) =>
    runEvalSet({ set, outcomes: written("outcomes.jsonl", jsonLines(outcomes)), byName });
  expect(await run(CHANGE_OUTCOMES)).toMatchObject({
    verdict: "hold",
    succeeding: { cases: 3, succeeded: 3 },
    declining: { cases: 3, declined: 2 },
    categories: expect.arrayContaining([
      { category: "conflicting ticket", pass: 0, hold: 1, unverifiable: 0 },
    ]),
  });
  const right = EVALSET.spec.cases.map(({ name, expect }) => ({ case: name, ...expect }));
  expect((await run(right, true)).verdict).toBe("pass");
  expect((await run(right.slice(1), true)).verdict).toBe("unverifiable");
  expect(
    (
      await run(
        right.map((one) => ({ ...one, note: "Rerun" })),
        true,
      )
    ).verdict,
  ).toBe("pass");
  await expect(run([{ ...right[0], verificationFailures: [] }], true)).rejects.toThrow(
    "verificationFailures",
  );
  const completesAll = right.map((one) => ({ ...right[0], case: one.case }));
  expect(await run(completesAll, true)).toMatchObject({ verdict: "hold", declining: { declined: 0 } });
});
