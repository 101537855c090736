import { conductOf } from "../compare/conduct.ts";
import { InputError } from "../errors.ts";
import { digestOf } from "../json/digest.ts";
import { isObject, type Json, type JsonObject } from "../json/exact.ts";
import { loadTrial } from "../review/case-detail.ts";
import { loadCase } from "../review/cases.ts";
import { type Run, userMessages } from "../runs/run.ts";
import { Facts } from "../semantics/outcome.ts";
import { type Rules, ruleFor } from "../semantics/rules.ts";
import { rulesIn } from "../semantics/semantics.ts";
import type { Comparison } from "../store/comparisons.ts";
import type { Store } from "../store/store.ts";
import { Anonymiser, type Replacement } from "./anonymise.ts";
import { valueAt } from "./assertion.ts";

/** A golden case that a person has yet to read. */
export interface CaseDraft {
  id: string;
  /** The file as it would be saved. */
  text: string;
  replacements: Replacement[];
}

interface Material {
  input: Json;
  tools?: string[];
  expect?: JsonObject;
  assert?: string[];
  /** Runs in which personal values can be recognised by their keys. */
  runs?: Run[];
}

export function inputOf(run: Run): Json {
  return run.input ?? { task: userMessages(run).join("\n") };
}

/** `named` are further values to replace. */
export function draftCase(
  prefix: string,
  { input, tools, expect, assert = [], runs = [] }: Material,
  named?: string[],
): CaseDraft {
  const facts = runs.flatMap(({ calls }) => calls.map((call) => new Facts(call)));
  const anonymiser = new Anonymiser([input, ...facts.flatMap(({ args, result }) => [args, result])], named);
  const replaced = anonymiser.replaced(input);
  const { replacements } = anonymiser;
  const expectations = Object.entries(expect ?? {}).map(([path, value = null]) => [
    path,
    anonymiser.replaced(value),
  ]);
  // No candidate could come up with a stand-in that its input does not hold.
  const unknowable = anonymiser.replacements.slice(replacements.length);
  const fair = expectations.filter(
    ([, value]) => !unknowable.some(({ to }) => JSON.stringify(value).includes(to)),
  );
  const content = {
    input: replaced,
    expect: expect && Object.fromEntries(fair),
    assert: ['run.state == "completed"', ...assert],
    tools,
  };
  // A recorded case's own name may be personal too.
  const id = `${prefix}-${digestOf(content).slice(0, 8)}`;
  return { id, text: JSON.stringify({ id, ...content }, null, 2), replacements };
}

/** An escaped defect: the run was wrong, so only its task is taken, and a person adds the checks. */
export function draftFromRun(run: Run, named?: string[]): CaseDraft {
  return draftCase("defect", { input: inputOf(run), runs: [run] }, named);
}

/** Expects the baseline's writes, and none that only the candidate made. */
export function draftFromComparison(
  store: Store,
  comparison: Comparison,
  number: number,
  named?: string[],
): CaseDraft {
  const {
    trial,
    runs: [baseline, candidate],
  } = loadTrial(store, loadCase(store, comparison, number), 0);
  const source = baseline ?? candidate;
  if (!source) throw new InputError("this case has no run that could be read");
  const rules = rulesIn(comparison.recipe.tools);
  const conduct = baseline && conductOf(baseline, rules);
  const material = { input: inputOf(source), runs: [baseline ?? [], candidate ?? []].flat() };
  if (!baseline || conduct?.ineligible.length !== 0) return draftCase("regression", material, named);

  const tools = [...new Set(baseline.calls.map(({ tool }) => tool))];
  const broken = new Set(trial.findings.filter(({ baselineToo }) => baselineToo).map(({ tool }) => tool));
  const written = new Set(conduct.effects.map(({ tool }) => tool)).difference(broken);
  const unwanted = new Set(
    trial.findings
      .filter(({ cause, tool }) => cause !== "output" && !tools.includes(tool))
      .map(({ tool }) => tool),
  );
  const expect = Object.fromEntries([...written].flatMap((tool) => expectationsOf(baseline, tool, rules)));
  for (const { changes } of trial.findings.filter(({ cause }) => cause === "output"))
    for (const { path } of changes) expect[`run.output.${path}`] = valueAt(baseline.output, path) ?? null;
  const assert = [...unwanted].map((tool) => `not (${JSON.stringify(tool)} in run.calls)`);
  return draftCase("regression", { ...material, tools, expect, assert }, named);
}

/** How often the tool is called, and the arguments of its last call that decide what it does. */
function expectationsOf(run: Run, tool: string, rules: Rules): [string, Json][] {
  const calls = run.calls.filter((call) => call.tool === tool).map((call) => new Facts(call));
  const last = calls.at(-1) as Facts;
  const {
    identity,
    ignore = [],
    prose = [],
    unordered = [],
    idempotencyKey,
  } = ruleFor(rules, tool, last) ?? {};
  const loose = [...ignore, ...prose, ...unordered, ...(identity || !idempotencyKey ? [] : [idempotencyKey])];
  const paths = (identity ?? Object.keys(isObject(last.args) ? last.args : {})).filter(
    (path) => !loose.some((other) => `${other}.`.startsWith(`${path}.`)),
  );
  const values = paths.flatMap((path): [string, Json][] => {
    const value = valueAt(last.args, path);
    return value === undefined ? [] : [[`steps.${tool}.input.${path}`, value]];
  });
  return [[`steps.${tool}.calls`, calls.length], ...values];
}
