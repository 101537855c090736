import assert from "node:assert";
import { expect, test } from "vitest";
import { seeded } from "../../fixtures/random.ts";
import { AUTOMATION } from "../keys/principal.ts";
import { evaluationOf } from "./assess.ts";
import { STEPS } from "./lifecycle.ts";
import { route } from "./route.ts";
import { routeTable } from "./route-table.ts";
import { approve, at, progress, report, tick } from "./testing/acts.ts";
import { ANA, AUTHOR, BEN, SCOPE, STRANGER, World } from "./testing/world.ts";
import { DAY, HOUR, MINUTE } from "./time.ts";

// SEQUENCES=100000 npx vitest run lifecycle
const SEQUENCES = Number(process.env.SEQUENCES ?? 1000);
const LENGTH = 30;

const bodies = (world, kind) => world.records.filter(({ event }) => event.body.kind === kind);

const ACTS = [
  tick,
  (world, pick) =>
    world.addEvidence(pick(["replay", "shadow"]), pick(["pass", "pass", "hold", "unverifiable"])),
  (world, pick) => approve(world, pick([ANA, BEN, AUTHOR, AUTOMATION, STRANGER]), true),
  (world, pick) => report(world, pick([1, 5, 25, 50, 100]), pick([10, 50]), pick([0, 0, 3, 10])),
  (world, pick) => {
    world.now += pick([MINUTE, HOUR, 2 * DAY, 15 * DAY, -HOUR]);
    tick(world);
  },
  (world, pick) => {
    const edit = pick([
      { quorum: 2 },
      { quorum: 1 },
      { automatic: ["task"] },
      { deny: [{ reason: "no" }] },
      { deny: [] },
    ]);
    world.promotion = { ...world.promotion, ...edit };
  },
  (world, pick) => {
    const key = pick([ANA, BEN, AUTOMATION]);
    if (!world.keys.delete(key)) world.keys.add(key);
  },
  (world) => world.clones.reverse(),
  (world) => world.merge(),
  (world, pick) =>
    pick([
      () => world.append({ kind: pick(["rollback", "rejection"]) }, STRANGER),
      () => world.append({ kind: "quarantine", severe: [] }, STRANGER),
      () => world.severe.push(`severe ${world.severe.length}`),
      () => world.append({ kind: "reopening" }, pick([ANA, AUTOMATION, STRANGER])),
      () => world.append({ kind: "reopening" }, BEN),
    ])(),
  // A record that the product would never write: a leap, or a start of service that nobody approved.
  (world, pick) => {
    const { assessment, situation } = world.look();
    const from = assessment.history.place.step;
    const to = from === "approval" ? "canary-1" : pick(STEPS.filter((_, at) => at > STEPS.indexOf(from) + 1));
    const evaluation = evaluationOf(assessment, assessment.gate);
    const grounds = {
      terms: situation.terms,
      evaluation,
      window: { outcomes: 99, failures: 0 },
      automatic: true,
    };
    if (to) world.append({ kind: "advance", from, to, ...grounds }, AUTOMATION);
  },
];

function descendsFrom(world, record, ancestor) {
  const seen = new Set(record.event.parents);
  for (const { digest, event } of world.records.toReversed())
    if (seen.has(digest)) for (const one of event.parents) seen.add(one);
  return seen.has(ancestor.digest);
}

/** What must hold at every moment, worked out from the raw records. Returns the step if it serves. */
function check(world) {
  const { assessment, situation } = world.look();
  const { step } = assessment.history.place;
  const isPerson = ({ event }) => [ANA, BEN].includes(event.reviewer) && world.keys.has(event.reviewer);
  assert(
    assessment.quorum.counted.every(isPerson),
    "automation, the author or a stranger supplied an approval",
  );
  const climbed = bodies(world, "advance").map(({ event: { body } }) => `${body.from} ${body.to}`);
  for (let at = 1; at <= STEPS.indexOf(step); at++)
    assert(climbed.includes(`${STEPS[at - 1]} ${STEPS[at]}`), "a stage was skipped");

  const table = routeTable([assessment], situation);
  // Whoever is in the 1% bucket is in every other.
  const serves = (scope) =>
    route(
      { ...table, entries: table.entries.map((one) => ({ ...one, share: one.share && 100 })) },
      { scope },
      world.now,
    ).serves;
  assert.equal(serves({ tenant: "b" }), "fallback", "another tenant was served");
  if (serves(SCOPE) === "fallback") return undefined;

  assert(!world.promotion.deny?.length, "it served after a denial");
  const reopenings = bodies(world, "reopening").filter(isPerson);
  const exits = ["rollback", "rejection", "quarantine"].flatMap((kind) => bodies(world, kind));
  assert(
    exits.every((exit) => reopenings.some((one) => descendsFrom(world, one, exit))),
    "it served after an exit",
  );
  const answered = exits.flatMap(({ event }) => event.body.severe ?? []);
  assert(
    world.severe.every((one) => answered.includes(one)),
    "it served after a severe outcome",
  );
  const { type, tools } = world.manifest;
  if (type !== "artifact" || tools.includes("pay") || !world.promotion.automatic || exits.length > 0) {
    const valid = bodies(world, "approval").filter(
      (one) =>
        isPerson(one) &&
        one.event.body.terms.policy === world.policyDigest &&
        exits.every((exit) => descendsFrom(world, one, exit)),
    );
    assert(
      new Set(valid.map(({ event }) => event.reviewer)).size >= (world.promotion.quorum ?? 1),
      "it served with no quorum",
    );
  }
  return step;
}

test(`nothing serves without authority, in ${SEQUENCES} random sequences`, {
  timeout: 60_000 + 50 * SEQUENCES,
}, () => {
  const served = new Set();
  for (let seed = 1; seed <= SEQUENCES; seed++) {
    const random = seeded(seed);
    const pick = (some) => some[Math.floor(random() * some.length)];
    const world = new World(
      pick(["artifact", "artifact", "hybrid", "model"]),
      pick([["look"], ["look", "pay"]]),
    );
    try {
      for (let act = 0; act < LENGTH; act++) {
        (random() < 0.45 ? progress : pick(ACTS))(world, pick);
        served.add(check(world));
      }
    } catch (error) {
      throw new Error(`seed ${seed}: ${error.message}`, { cause: error });
    }
  }
  expect(STEPS.filter((step) => served.has(step))).toEqual(STEPS.slice(4));
});

const stepOf = (world) => world.look().assessment.history.place.step;

test.for([
  ["49 outcomes", 49, 0, 15, "canary-5"],
  ["14 minutes", 50, 0, 14, "canary-5"],
  ["2% failures", 50, 1, 15, "canary-25"],
  ["4% failures", 50, 2, 15, "canary-5"],
  ["10% failures", 50, 5, 15, "canary-5"],
  ["12% failures", 50, 6, 1, "canary-1"],
])("a rung with %s", ([, count, failures, minutes, expected]) => {
  const world = at("canary-5");
  report(world, 5, count, failures, minutes * MINUTE);
  tick(world);
  expect(stepOf(world)).toBe(expected);
});

test("after a step down, each rung needs a new window", () => {
  const world = at("canary-5");
  report(world, 5, 50, 9, MINUTE);
  tick(world);
  world.now += HOUR;
  tick(world);
  expect(stepOf(world)).toBe("canary-1");
});

test("stable stays watched: silence means the fallback, and failures a lower rung", () => {
  const world = at("stable");
  world.now += 25 * HOUR;
  expect(check(world)).toBeUndefined();
  report(world, 100, 50, 0);
  expect(check(world)).toBe("stable");
  report(world, 100, 50, 20, HOUR);
  tick(world);
  expect(stepOf(world)).toBe("canary-50");
});

test("an approval lapses after 14 days unused, and one person is not two", () => {
  const world = new World("hybrid", ["look"]);
  world.promotion.quorum = 2;
  at("approval", world);
  for (const principal of [ANA, ANA]) approve(world, principal);
  expect(world.look().assessment.quorum).toMatchObject({ counted: { length: 1 }, isMet: false });
  world.now += 15 * DAY;
  world.addEvidence("shadow", "pass");
  approve(world, BEN);
  expect(world.look().assessment.quorum).toMatchObject({ counted: { length: 1 }, lapsed: { length: 2 } });
});

test("an allow-listed plan that only reads needs nobody, and a later pass washes out no hold", () => {
  const [clean, held] = [new World("artifact", ["look"]), new World("artifact", ["look"])];
  held.addEvidence("replay", "hold");
  for (const world of [clean, held]) {
    world.promotion.automatic = ["task"];
    for (const _ of ["replay", "shadow"]) progress(world);
  }
  expect([stepOf(clean), stepOf(held)]).toEqual(["canary-1", "replay"]);
});
