import { expect, test } from "vitest";
import { seeded } from "../../fixtures/random.ts";
import { lowerBound } from "../gate/binomial.ts";
import { driftOf } from "./drift.ts";
import { mcnemar, pairedTest } from "./paired.ts";
import { fisherExact, holm, kolmogorov } from "./two-sample.ts";

test("the tests agree with published values", () => {
  // Fagerland, Lydersen and Laake (2013): airway hyper-responsiveness, with discordant pairs 1 and 7.
  expect(mcnemar(1, 7)).toBeCloseTo(0.0703, 4);
  // Fisher's tea tasting, with three of four cups right, as R's fisher.test gives it two-sided.
  expect(fisherExact(3, 4, 1, 4)).toBeCloseTo(0.4857, 4);
  // Smirnov's (1948) table: the 5% and 1% points.
  expect([kolmogorov(1.358), kolmogorov(1.628)]).toEqual([expect.closeTo(0.05, 3), expect.closeTo(0.01, 3)]);
  // The success-run rule: 59 passes show 95% reliability at 95% confidence, and 58 do not.
  expect([58, 59].map((count) => lowerBound(count, count) >= 0.95)).toEqual([false, true]);
  expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual([0.03, 0.06, 0.06, 0.02]);
});

test("better is claimed only when shown", () => {
  const outcome = (gained, hasTrials, gain = 1) =>
    pairedTest([...Array(gained).fill(gain), ...Array(50).fill(0)], hasTrials).outcome;
  expect([outcome(5, false), outcome(6, false), outcome(6, false, -1)]).toEqual([
    "not-shown",
    "better",
    "worse",
  ]);
  expect([outcome(3, true, 0.5), outcome(12, true, 0.5)]).toEqual(["not-shown", "better"]);
});

function samples(random, count, shift = {}) {
  const { rare = 0.1, scale = 1, noted = 0.5 } = shift;
  return Array.from({ length: count }, () => ({
    input: {
      kind: random() < rare ? "rare" : ["a", "b", "c"][Math.floor(random() * 3)],
      amount: Math.round(-100 * scale * Math.log(1 - random())),
      ...(random() < noted && { note: "x".repeat(1 + 200 * random()) }),
    },
    tools: ["look", ...(random() < 0.3 ? ["pay"] : [])],
  }));
}

const drift = (seed, shift) => {
  const random = seeded(seed);
  return driftOf({ name: "set", cases: samples(random, 100) }, samples(random, 200, shift));
};

test("drift raises a false alarm in at most 5% of unshifted samples", () => {
  const alarms = Array.from({ length: 1000 }, (_, seed) => drift(seed)).filter(({ alert }) => alert);
  expect(alarms.length).toBeLessThanOrEqual(50);
});

test.for([
  [{ rare: 0.45 }, "input.kind"],
  [{ scale: 2.5 }, "input.amount"],
  [{ noted: 0.85 }, "input.note"],
])("drift names the field of a planted shift %j, and offers cases", ([shift, field]) => {
  const found = Array.from({ length: 50 }, (_, seed) => drift(seed, shift));
  expect(
    found.filter((one) => one.alert && one.fields[0].field === field && one.novel.length > 0).length,
  ).toBeGreaterThanOrEqual(47);
});
