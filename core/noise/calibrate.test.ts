import { describe, expect, test } from "vitest";
import { seeded } from "../../fixtures/random.ts";
import { call, say, user } from "../../fixtures/script.ts";
import { judgeRuns, runOf } from "../compare/testing/judge.ts";
import { rulesIn } from "../semantics/semantics.ts";
import { calibrate } from "./calibrate.ts";
import { caseNoise } from "./case-noise.ts";

const rules = rulesIn("tools: { pay: { effect: write } }");
const pays = (cents, fields) => runOf([user("Pay"), call("pay", { cents }), say("Done")], fields);

test("both sides meet the same references, and noise never lifts a hold", () => {
  const result = judgeRuns(rules, [pays(1), pays(2)], [pays(1), pays(3)]);
  expect(result.verdict).toBe("hold");
  expect(result.noise).toEqual({ weight: 1, holds: [1, 0.75], nonPasses: [1, 0.75] });
  expect(judgeRuns(rules, [pays(1)], [pays(1)]).noise).toBeUndefined();
});

test("a write is marked where no baseline trial made it, not even a wrong one", () => {
  const baseline = [pays(1), pays(2, { feedback: "negative" })];
  const mark = (cents) => judgeRuns(rules, baseline, [pays(cents)]).trials[0].findings[0].unprecedented;
  expect([mark(2), mark(3)]).toEqual([undefined, true]);
});

test("a candidate that never finishes is not called no worse", () => {
  const unfinished = runOf([user("Pay")]);
  const { noise } = judgeRuns(rules, [pays(1), pays(1)], [unfinished]);
  expect(calibrate(Array(500).fill(noise))).toMatchObject({
    conclusion: "unsettled",
    holds: { candidate: 0 },
  });
});

test("a few unanimous cases settle nothing, and about as many more as it says do", () => {
  const steady = (count) => calibrate(Array(count).fill({ weight: 1, holds: [0, 0], nonPasses: [0, 0] }));
  expect(steady(10).conclusion).toBe("unsettled");
  expect(steady(10 + steady(10).moreCases).conclusion).toBe("no-worse");
});

describe("in simulation, the interval covers the true difference at least as often as it claims", () => {
  // Each case has its own chance of the right write. A wrong one is unique, and its trial is not truth.
  const judge = (_references, trial) => (trial.isRight ? "pass" : "hold");
  test.each([
    [15, 2, 0],
    [40, 4, 0],
    [40, 2, 0.3],
    [200, 3, 0.1],
  ])("%d cases, %d trials, %d of right writes lost", (cases, trials, loss) => {
    const random = seeded(cases + trials);
    const sample = (count) => {
      const drawn = Array.from({ length: count }, () => {
        const chance = Math.sqrt(random());
        const side = (right) => Array.from({ length: trials }, () => ({ isRight: random() < right }));
        return caseNoise(side(chance), side(chance * (1 - loss)), (trial) => trial.isRight, judge);
      });
      return calibrate(drawn.filter(Boolean)).holds;
    };
    const population = sample(100_000);
    const truth = population.candidate - population.baseline;
    if (loss === 0) expect(truth).toBeCloseTo(0, 2);
    const covering = Array.from({ length: 1500 }, () => sample(cases)).filter(
      (one) => one.low <= truth && truth <= one.high,
    );
    expect(covering.length / 1500).toBeGreaterThan(0.94);
  });
});
