import { expect, test } from "vitest";
import { AUTOMATION } from "../keys/principal.ts";
import { assess, evaluationOf } from "./assess.ts";
import { countEvidence, toolAlerts } from "./evidence.ts";
import { approvalBy } from "./moves.ts";
import { approve, at } from "./testing/acts.ts";
import { ANA, AUTHOR, BEN, STRANGER, World } from "./testing/world.ts";
import { DAY } from "./time.ts";

const assessed = (world) => world.look().assessment;
const predicate = (world, id) => assessed(world).gate.predicates.find((one) => one.id === id);
const failing = (evaluation) => ({
  ...evaluation,
  predicates: evaluation.predicates.map((one, at) => ({ ...one, met: at > 0 })),
});

test("a plan needs a person from the lowest level that writes", () => {
  const needsPeople = (level) => {
    const world = new World("artifact", ["look"]);
    world.manifest.level = level;
    world.promotion.automatic = ["task"];
    return assessed(world).needsPeople !== undefined;
  };
  expect([0, 1, 2].map(needsPeople)).toEqual([false, false, true]);
});

test.each([
  ["model", undefined, false],
  ["artifact", { margin: 0.05, sample: 10 }, false],
  ["prompt", { margin: 0.05, sample: 10 }, true],
])("the shadow of a %s, under the noise policy %j, is judged by noise: %s", (type, noise, expected) => {
  const world = new World(type, ["look"]);
  world.promotion.noise = noise;
  const ids = assessed(at("shadow", world)).gate.predicates.map(({ id }) => id);
  expect(ids.some((id) => id.includes("noise"))).toBe(expected);
});

test("one incomplete run keeps its case from passing", () => {
  const world = new World("artifact", ["look"]);
  world.addEvidence("replay", "pass");
  world.batches[0].cases[0].runs.push("late span");
  const evidence = { batches: world.batches, settled: () => new Set(), incomplete: new Set(["late span"]) };
  const { all } = countEvidence(evidence, { rules: "rules", now: world.now });
  expect(all.filter(({ grade }) => grade === "pass")).toHaveLength(9);
});

test("shadow evidence ages only while the candidate does not serve", () => {
  const [waiting, serving] = [at("approval"), at("canary-1")];
  for (const world of [waiting, serving]) world.now += 8 * DAY;
  expect([waiting, serving].map((world) => assessed(world).counted.shadow.length)).toEqual([0, 10]);
});

test("an approval that completes a quorum in service does not lapse", () => {
  const world = at("canary-1");
  world.promotion = { ...world.promotion, deny: [] };
  world.now += DAY;
  approve(world, ANA, true);
  world.now += 15 * DAY;
  expect(assessed(world).quorum.isMet).toBe(true);
});

test("the approval that service started on stays counted when a second is demanded", () => {
  const world = new World("artifact", ["look", "pay"]);
  world.promotion.quorum = 2;
  at("approval", world);
  for (const person of [ANA, BEN]) approve(world, person);
  at("canary-1", world);
  world.keys.delete(BEN);
  world.now += 15 * DAY;
  expect(assessed(world).quorum).toMatchObject({ counted: { length: 1 }, isMet: false });
});

test("an approval that records one unmet predicate does not count", () => {
  const world = at("approval");
  const { assessment, situation } = world.look();
  const body = approvalBy(assessment, situation, { principal: ANA });
  world.append({ ...body, evaluation: failing(body.evaluation) }, ANA);
  expect(assessed(world).quorum.lapsed).toMatchObject([{ why: "It was signed while the gate failed." }]);
});

test("an advance that records one unmet predicate moves nothing", () => {
  const world = at("shadow");
  const { assessment, situation } = world.look();
  const evaluation = evaluationOf(assessment, assessment.gate);
  const grounds = { terms: situation.terms, evaluation: failing(evaluation) };
  world.append({ kind: "advance", from: "shadow", to: "approval", ...grounds }, AUTOMATION);
  expect(assessed(world).history.place.step).toBe("shadow");
});

test("registering a candidate again never lowers its level", () => {
  const world = new World("artifact", ["look"]);
  for (const level of [3, 1])
    world.append({ kind: "registration", manifest: { ...world.manifest, level } }, STRANGER);
  expect(assessed(world).level).toBe(3);
});

test.each([
  [ANA, "shadow"],
  [AUTHOR, "candidate"],
  [STRANGER, "candidate"],
])("when automation's key is gone, an endorsement by %s leaves it at %s", (person, step) => {
  const world = at("shadow");
  world.keys.delete(AUTOMATION);
  world.append({ kind: "endorsement", records: world.records.map(({ digest }) => digest) }, person);
  expect(assessed(world).history.place.step).toBe(step);
});

test("an automatic start lapses when the policy changes, and a signed one is never waived", () => {
  const automatic = new World("artifact", ["look"]);
  automatic.promotion.automatic = ["task"];
  const [started, signed] = [at("canary-1", automatic), at("canary-1", new World("artifact", ["look"]))];
  expect(assessed(started).isAuthorised).toBe(true);
  started.promotion.deny = [];
  signed.promotion.automatic = ["task"];
  expect([started, signed].map((world) => assessed(world).isAuthorised)).toEqual([false, false]);
});

test("each write tool needs one pass that uses it", () => {
  const world = new World("artifact", ["look", "pay"]);
  const isCovered = () => predicate(world, "replay-writes").met;
  expect(isCovered()).toBe(false);
  world.addEvidence("replay", "pass");
  world.batches[0].cases[0].writes = ["other"];
  expect(isCovered()).toBe(true);
});

test("a hold is reviewed only when every finding is accepted", () => {
  const world = new World("artifact", ["look"]);
  world.addEvidence("replay", "hold");
  world.batches[0].cases[0].findings = ["a", "b"];
  const grade = (...accepted) => {
    const evidence = { batches: world.batches, settled: () => new Set(accepted), incomplete: new Set() };
    return countEvidence(evidence, { rules: "rules", now: world.now }).all[0].grade;
  };
  expect([grade("a"), grade("a", "b")]).toEqual(["hold", "reviewed"]);
});

test("a live run from the very moment that shadow began is not evidence", () => {
  const world = at("shadow");
  world.addEvidence("shadow", "pass");
  expect(assessed(world).counted.shadow).toEqual([]);
});

test("passes against live runs that nobody checked are called imitation", () => {
  const world = at("approval");
  expect(predicate(world, "shadow-passes").note).toContain("Imitation: 10");
  for (const one of world.batches.flatMap(({ cases }) => cases)) one.isChecked = true;
  expect(predicate(world, "shadow-passes").note).toBeUndefined();
});

test("a tool that is new in live traffic, or has a new definition there, raises an alert", () => {
  const alerts = (...tools) =>
    toolAlerts([
      {
        kind: "replay",
        tools: [
          ["pay", ["d1"]],
          ["look", []],
        ],
      },
      { kind: "shadow", tools },
    ]);
  expect(alerts(["pay", ["d1"]])).toEqual([]);
  expect(alerts(["pay", ["d1", "d2"]])).toEqual([expect.stringContaining("pay")]);
  expect(alerts(["mail", []])).toEqual([expect.stringContaining("mail")]);
});

test("a rung's record carries its last outcome, for clones that have no outcomes", () => {
  const world = at("canary-5");
  expect(assessed(world).history.place.lastOutcome).toBe(world.reports.at(-1).at);
});

test("an advance that records no predicate at all moves nothing", () => {
  const world = at("shadow");
  const { assessment, situation } = world.look();
  const evaluation = { ...evaluationOf(assessment, assessment.gate), predicates: [] };
  world.append(
    { kind: "advance", from: "shadow", to: "approval", terms: situation.terms, evaluation },
    AUTOMATION,
  );
  expect(assessed(world).history.place.step).toBe("shadow");
});

test("a rejection of one of its comparisons fails the gate", () => {
  const world = at("approval");
  world.batches[0].signedAs = { candidate: "c", candidateRuns: "rejected" };
  const { assessment, situation } = world.look();
  const isRejected = ({ candidateRuns }) => candidateRuns === "rejected";
  const unmet = ({ gate }) => gate.predicates.filter(({ met }) => !met).length;
  const rejected = assess(assessment.history, assessment.evidence, { ...situation, isRejected });
  expect([unmet(assessment), unmet(rejected)]).toEqual([0, 1]);
});

test.each([
  [1, 1, false],
  [10_000, 60, false],
  [100, 60, true],
])("of %i outcomes, %i failures step a canary down: %s", (count, failures, expected) => {
  const world = at("canary-5");
  world.now += 1000;
  world.reports.push({ rung: 5, at: world.now, count, failures });
  expect(assessed(world).window.failing !== undefined).toBe(expected);
});

test("two exits that were each reopened in a clone of their own still stop it", () => {
  const world = at("canary-1");
  world.merge();
  for (const kind of ["rollback", "rejection"]) {
    world.append({ kind }, STRANGER);
    world.append({ kind: "reopening" }, ANA);
    world.clones.reverse();
  }
  world.merge();
  expect(assessed(world).history.state).toBe("rolled_back");
});
