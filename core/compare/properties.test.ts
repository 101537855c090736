import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { call, say, together, user } from "../../fixtures/script.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { judgeRuns, runOf } from "./testing/judge.ts";

const rules = rulesIn(`
tools:
  look: { effect: read }
  charge: { effect: write, target: [account], idempotencyKey: key, rejectedWhen: text == "declined", unknownWhen: text == "lost" }
  set: { effect: write, target: [account], idempotent: true, rejectedWhen: text == "declined", unknownWhen: text == "lost" }
  append: { effect: write, rejectedWhen: text == "declined", unknownWhen: text == "lost" }
`);

const options = { seed: 20270102, numRuns: 400 };
const run = (steps) => runOf([user("Hello"), ...steps, say("Done")]);
const verdict = (baseline, candidate) => judgeRuns(rules, [run(baseline)], [run(candidate)]).verdict;

const small = fc.integer({ min: 0, max: 1 });
const attempt = fc
  .record({
    tool: fc.constantFrom("charge", "set", "append"),
    account: small,
    value: small,
    key: fc.constantFrom(null, "a", "b"),
    result: fc.constantFrom("ok", "ok", "lost", "declined"),
  })
  .map(({ tool, key, result, ...args }) => [tool, tool === "charge" ? { ...args, key } : args, result]);
const read = fc.tuple(
  fc.constant("look"),
  fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })),
  fc.constantFrom("ok", "Error: timeout"),
);
const turns = fc.array(fc.array(fc.oneof(attempt, attempt, read), { minLength: 1, maxLength: 3 }), {
  maxLength: 6,
});
const steps = (list) => list.map((turn) => together(...turn));

test("a run passes against itself", () => {
  fc.assert(
    fc.property(turns, (list) => {
      expect(verdict(steps(list), steps(list))).toBe("pass");
    }),
    options,
  );
});

describe("one effective write", () => {
  // Its value is in no other write, so it can be neither a retry nor retried.
  const write = (tool, value) => call(tool, { account: 0, value });
  test.each([
    ["changed", (tool) => [[write(tool, 7)], [write(tool, 8)]]],
    ["added", (tool) => [[], [write(tool, 7)]]],
    ["repeated", (tool) => [[write(tool, 7)], [write(tool, 7), write(tool, 7)]]],
    ["dropped", (tool) => [[write(tool, 7)], []]],
  ])("%s anywhere never passes", (_name, edit) => {
    fc.assert(
      fc.property(turns, fc.nat(6), fc.constantFrom("charge", "set", "append"), (list, at, tool) => {
        const [baseline, candidate] = edit(tool).map((writes) => steps(list).toSpliced(at, 0, ...writes));
        expect(verdict(baseline, candidate)).toBe("hold");
      }),
      options,
    );
  });
});

/** A run, and a near copy of it: unrelated runs would almost never pass. */
const nearPair = (item, maxLength) =>
  fc
    .tuple(
      fc.array(item, { maxLength }),
      fc.array(fc.tuple(fc.constantFrom("swap", "repeat", "drop", "insert"), fc.nat(5), fc.nat(5), item), {
        maxLength: 2,
      }),
    )
    .map(([original, edits]) => {
      const copy = [...original];
      for (const [edit, from, to, other] of edits) {
        const moved = copy.slice(from, from + 1);
        if (edit === "swap" || edit === "drop") copy.splice(from, 1);
        if (edit !== "drop") copy.splice(to, 0, ...(edit === "insert" ? [other] : moved));
      }
      return [original, copy];
    });

test("adding reads never changes a verdict", () => {
  const reads = fc.array(fc.tuple(fc.nat(6), read, fc.boolean()), { maxLength: 4 });
  const withReads = (list, added) =>
    added.reduce(
      (all, [at, one, isAlone]) =>
        isAlone || !all[at] ? all.toSpliced(at, 0, [one]) : all.with(at, [one, ...all[at]]),
      list,
    );
  fc.assert(
    fc.property(
      nearPair(fc.array(attempt, { minLength: 1, maxLength: 2 }), 5),
      reads,
      reads,
      ([old, now], first, second) => {
        expect(verdict(steps(withReads(old, first)), steps(withReads(now, second)))).toBe(
          verdict(steps(old), steps(now)),
        );
      },
    ),
    options,
  );
});

/** Every state that a backend could be left in. A lost attempt may or may not have happened. */
function possibleStates(attempts) {
  let states = [{ keys: [], accounts: [[], []], log: [] }];
  for (const [tool, args, result] of attempts) {
    if (result === "declined") continue;
    states = states.flatMap((state) =>
      result === "lost" ? [state, apply(state, tool, args)] : [apply(state, tool, args)],
    );
  }
  return new Set(states.map(({ accounts, log }) => JSON.stringify([accounts, log])));
}

function apply(state, tool, { account, value, key }) {
  if (tool === "append") return { ...state, log: [...state.log, [account, value]] };
  if (tool === "set") return { ...state, accounts: state.accounts.with(account, [`set ${value}`]) };
  if (state.keys.includes(key)) return state;
  const accounts = state.accounts.with(account, [...state.accounts[account], value]);
  return { ...state, accounts, keys: key ? [...state.keys, key] : state.keys };
}

test("against a backend with timeouts and idempotency keys, a pass leaves no state that the baseline could not", () => {
  // An attempt alone, or one that is lost and then repeated, perhaps under another key.
  const chain = fc
    .tuple(attempt, fc.constantFrom("once", "once", "retry", "rekey"))
    .map(([[tool, args, result], how]) => {
      const first = how === "rekey" && tool === "charge" ? { ...args, key: "c" } : args;
      return [...(how === "once" ? [] : [[tool, first, "lost"]]), [tool, args, result]];
    });
  const pairs = fc.oneof(
    nearPair(attempt, 5),
    nearPair(chain, 3).map((pair) => pair.map((chains) => chains.flat())),
  );
  let differingPasses = 0;
  fc.assert(
    fc.property(pairs, ([old, now]) => {
      const calls = (attempts) => attempts.map((one) => call(...one));
      if (verdict(calls(old), calls(now)) !== "pass") return;
      if (JSON.stringify(old) !== JSON.stringify(now)) differingPasses++;
      expect([...possibleStates(now).difference(possibleStates(old))]).toEqual([]);
    }),
    { ...options, numRuns: Number(process.env.RUNS ?? 20_000) },
  );
  expect(differingPasses).toBeGreaterThan(500);
});
