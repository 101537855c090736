import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { FlagdCore } from "@openfeature/flagd-core";
import { expect, test, vi } from "vitest";
import { CHANGE_OUTCOMES, EVALSET } from "../../fixtures/demo/changes.ts";
import { liveRuns, REFUND, recordedRuns, scopeOf } from "../../fixtures/demo/plans.ts";
import { AUTHOR, Rollout, sample } from "../../fixtures/demo/rollout.ts";
import { TOOLS } from "../../fixtures/demo/shop.ts";
import { jsonLines } from "../../fixtures/script.ts";
import { createRouter } from "../index.ts";
import { automationSigner } from "../keys/automation.ts";
import { ephemeralSigner } from "../keys/signer.ts";
import { inputError, sandboxEachTest } from "../keys/testing/sandbox.ts";
import { parsePolicy } from "../ledger/policy.ts";
import { ana, ben } from "../ledger/testing/team.ts";
import { loadCandidate } from "../replay/candidate.ts";
import { replaySide } from "../replay/stored/sitting.ts";
import { forget } from "../store/prune.ts";
import { importSide } from "../store/sides.ts";
import { addCheck } from "./add-check.ts";
import { advance } from "./advance.ts";
import { signDecision } from "./decide.ts";
import { Desk } from "./desk.ts";
import { takeLiveRuns, takeOutcomes } from "./intake.ts";
import { flagFile } from "./publish.ts";
import { register } from "./register.ts";
import { stop } from "./stop.ts";
import { siteOf } from "./testing/site.ts";
import { HOUR } from "./time.ts";

sandboxEachTest();

const scope = scopeOf(REFUND);

/** The refund plan, waiting for approval. Its clock is behind, so that `rungs` can be served before now. */
async function waiting(site = siteOf()) {
  const rollout = new Rollout(site, REFUND, new Date(Date.now() - 2 * HOUR));
  await rollout.replay();
  await rollout.shadow();
  return rollout;
}

async function serving(rungs) {
  const rollout = await waiting();
  await rollout.approve(ana);
  for (let rung = 0; rung < rungs; rung++) await rollout.serve();
  await advance(rollout.site, new Date());
  return rollout;
}

function flag({ workspace }, context) {
  const core = new FlagdCore();
  core.setConfigurations(readFileSync(flagFile(workspace), "utf8"));
  return (more) => core.resolveStringEvaluation(REFUND.taskClass, "error", { ...context, ...more }).value;
}

test("flagd and the router put the same subjects in a canary, and only in its exact scope", async () => {
  const { site, id } = await serving(2);
  const [router, evaluate] = [createRouter({ workspace: site.team.root }), flag(site, { scope })];
  const subjects = Array.from({ length: 2000 }, (_, at) => `${at % 2 ? "zoë" : "user"}-${at}`);
  const routed = await Promise.all(
    subjects.map(async (subject) => (await router.route({ scope, subject })).serves),
  );
  expect(subjects.map((targetingKey) => evaluate({ targetingKey }))).toEqual(routed);
  expect(routed.filter((one) => one === id).length / 2000).toBeCloseTo(0.25, 1);

  const subject = subjects[routed.indexOf(id)];
  for (const other of [
    { ...scope, tenant: "other" },
    { tenant: scope.tenant },
    { ...scope, policyVersion: "2" },
  ]) {
    expect((await router.route({ scope: other, subject })).serves).toBe("fallback");
    expect(evaluate({ scope: other, targetingKey: subject })).toBe("fallback");
  }
});

test("a rollback reaches an open router and the flag file at once", async () => {
  const { site, id } = await serving(5);
  const router = createRouter({ workspace: site.team.root });
  expect(await router.route({ scope })).toMatchObject({
    serves: id,
    evidence: { approvers: [ana.principal] },
  });
  expect(flag(site, { scope })()).toBe(id);
  expect(await stop(site.workspace, id, "rollback", { now: new Date() })).toMatchObject({ published: true });
  expect(await router.route({ scope })).toMatchObject({ serves: "fallback", why: "It was rolled back." });
  expect(flag(site, { scope })()).toBe("fallback");
});

test("a flag file that was published under a trusted ref stays under it", async () => {
  const { site, id } = await serving(5);
  const { team } = site;
  team.write("policy.yaml", "version: 1\npromotion: { deny: [{ reason: Audit }] }");
  team.branch();
  rmSync(team.path("policy.yaml"));
  await advance(site, new Date());
  expect(flag(site, { scope })()).toBe(id);

  await advance({ ...site, trustedRef: "main" }, new Date());
  await advance(site, new Date());
  expect(flag(site, { scope })()).toBe("fallback");

  team.git("branch", "--delete", "main");
  expect((await advance(site, new Date())).problems.join()).toContain("The flag file goes by main");
  expect(flag(site, { scope })()).toBe("fallback");
});

test("a flag file that nothing rewrites expires", async () => {
  const { site } = await serving(5);
  using _clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + HOUR);
  expect(flag(site, { scope })()).toBe("fallback");
});

test.for([
  [
    "a denial",
    (team) => team.write("policy.yaml", "version: 1\npromotion: { deny: [{ reason: Audit }] }"),
    "denies it: Audit",
  ],
  ["a removed key", (team) => team.trustOnly(automationSigner()), "0 of the 1 valid approval"],
  [
    "changed semantics",
    (team) => appendFileSync(team.path("tools.yaml"), "  other: { effect: read }\n"),
    "0 of the 1 valid approval",
  ],
  [
    "an edited record",
    async (team) => appendFileSync(team.fileOf((await team.ledger()).entries[3]), " "),
    "ledger is broken",
  ],
  ["an unreadable policy", (team) => team.write("policy.yaml", "version: ["), "cannot be read"],
])("%s means the fallback", async ([, change, why]) => {
  const { team } = (await serving(5)).site;
  await change(team);
  expect(await createRouter({ workspace: team.root }).route({ scope })).toMatchObject({
    serves: "fallback",
    why: expect.stringContaining(why),
  });
});

test("the author, automation, and a signer whose evidence has changed are refused", async () => {
  const rollout = await waiting();
  await expect(rollout.approve(ephemeralSigner(AUTHOR))).rejects.toEqual(inputError("wrote this candidate"));
  await expect(rollout.approve(automationSigner())).rejects.toEqual(inputError("never counts as a person"));
  const { shown } = await rollout.detail();
  await rollout.shadow(1);
  const decision = { kind: "approval", reason: "Fine", shown, signer: ana };
  await expect(signDecision(rollout.site, rollout.id, decision, rollout.now)).rejects.toEqual(
    inputError("has changed"),
  );
  expect((await rollout.detail()).state).toBe("approval");
});

test.for([{ ...scope, tenant: "other" }, { tenant: scope.tenant }, { ...scope, subject: "x" }, {}])(
  "evidence from one scope does nothing for %j",
  async (other) => {
    const { site, now } = await waiting();
    const candidate = await loadCandidate(sample(site.workspace, "plan.yaml", REFUND.text).path);
    const id = await register(
      site,
      { candidate },
      { author: AUTHOR, taskClass: REFUND.taskClass, scope: other, fallback: "agent" },
      now,
    );
    const { history, counted } = (await Desk.open(site, now)).find(id);
    expect([history.state, counted.all]).toEqual(["candidate", []]);
  },
);

test("shadow counts a run once, and not if it began too early; forgetting a failure does not lift it", async () => {
  const rollout = new Rollout(siteOf(), REFUND, new Date(Date.now() - HOUR));
  const { site } = rollout;
  const early = liveRuns(REFUND, "", rollout.now, 2);
  await rollout.replay();
  const strays = JSON.parse(
    JSON.stringify(liveRuns(REFUND, "", rollout.wait(1), 3)).replaceAll("refund-", "other-"),
  );
  const file = sample(site.workspace, "live.jsonl", jsonLines([...early, ...strays, ...strays]));
  expect(await takeLiveRuns(site, file)).toMatchObject({
    queued: 3,
    repeated: 3,
    ignored: { "it started before shadow began": 2 },
  });
  const { comparisons } = await rollout.detail();
  forget(site.store, comparisons.at(-1).id);
  await rollout.shadow(32);
  expect((await rollout.detail()).gate.find(({ id }) => id === "shadow-failures")).toMatchObject({
    met: false,
    cases: 3,
  });
});

test("a required check blocks the gate until a JUnit report passes", async () => {
  const site = siteOf();
  site.team.write("policy.yaml", "version: 1\npromotion: { checks: [probe] }");
  const rollout = await waiting(site);
  const add = (name, xml) =>
    addCheck(site, rollout.id, { report: sample(site.workspace, name, xml) }, rollout.now);
  expect((await rollout.detail()).state).toBe("shadow");
  await expect(add("probe.xml", "<testsuite>\n<testcase>")).rejects.toEqual(inputError("probe.xml, line 2"));
  await add("probe.xml", '<testsuite><testcase name="a"/></testsuite>');
  expect((await rollout.detail()).state).toBe("approval");
  for (const inner of ["<failure/>", "<skipped/>"])
    expect((await add("other.xml", `<testsuite><testcase>${inner}</testcase></testsuite>`)).passed).toBe(
      false,
    );
  expect(await add("other.xml", '<testsuite><testcase name="a"/></testsuite>')).toMatchObject({
    passed: false,
    detail: expect.stringContaining("failed for this candidate before"),
  });
  expect((await rollout.detail()).eligible).toBe(false);
});

test("a stable candidate still shows what its last rung saw", async () => {
  const { state, rungs } = await (await serving(5)).detail();
  expect([state, rungs.filter(({ candidate }) => candidate.outcomes > 0).length]).toEqual(["stable", 5]);
});

test("two clones that approve and quarantine at once merge with no conflict, and end quarantined", async () => {
  const rollout = await waiting();
  const { team } = rollout.site;
  team.branch();
  const other = team.clone();
  await stop(other.workspace, rollout.id, "quarantine", { now: rollout.now });
  other.commit();
  await rollout.approve(ben);
  expect((await rollout.detail()).state).toBe("canary");
  team.commit().git("pull", "--no-rebase", "--no-edit", other.root, "change");
  expect(await rollout.detail()).toMatchObject({ state: "quarantined", share: 0, isUnpublished: true });
  await advance(rollout.site, rollout.now);
  expect((await rollout.detail()).isUnpublished).toBe(false);
  expect((await team.ledger()).state).toBe("verified");
});

test.for([
  ["overrides: [{ scope: { tenant: a }, replayPasses: 5 }]", "tenant a loosens replayPasses from 20 to 5"],
  ["hybridShadowPasses: 9", "at least 10"],
  ["confidence: 0.95", "must be above confidence"],
])("the policy %s is refused", ([text, cause]) => {
  expect(() => parsePolicy(`version: 1\npromotion:\n  ${text}`, "policy.yaml")).toThrow(cause);
});

async function replayHolds({ site, now }, tools = TOOLS) {
  const runs = jsonLines(recordedRuns(REFUND, 9000, 2)).replaceAll("refund-", "other-");
  const baseline = await importSide(site.store, sample(site.workspace, "bad.jsonl", runs));
  const candidate = await loadCandidate(sample(site.workspace, "plan.yaml", REFUND.text).path);
  await replaySide(site.store, { baseline, candidate, tools, packs: [] }, now);
}

test("holds that turn up in service hold the rung, and a failed check means the fallback", async () => {
  const rollout = await serving(1);
  const { site, id } = rollout;
  await replayHolds(rollout);
  await rollout.serve();
  expect(await rollout.detail()).toMatchObject({
    step: "canary-5",
    share: 5,
    status: expect.stringContaining("2 held cases"),
  });
  const [set, outcomes] = [
    sample(site.workspace, "set.json", JSON.stringify(EVALSET)),
    sample(site.workspace, "outcomes.jsonl", jsonLines(CHANGE_OUTCOMES)),
  ];
  await addCheck(site, id, { set, outcomes }, rollout.now);
  expect(await rollout.detail()).toMatchObject({
    share: 0,
    status: expect.stringContaining('"storefront-changes" has failed'),
  });
});

test("a failure under other semantics stands until its case is replayed", async () => {
  const rollout = new Rollout(siteOf(), REFUND, new Date());
  await replayHolds(rollout, `${TOOLS}  other: { effect: read }\n`);
  await rollout.replay();
  expect((await rollout.detail()).gate.find(({ id }) => id === "replay-holds")).toMatchObject({
    met: false,
    measured: 2,
  });
});

test("a request that fell back still counts against the candidate", async () => {
  const { site, id, now } = await serving(1);
  const at = new Date(now.getTime() + 1000);
  const arms = Array.from({ length: 20 }, (_, request) =>
    ["fallback", "candidate"].map((arm) => ({
      id: request,
      candidate: id,
      arm,
      rung: 5,
      at,
      ok: arm === "fallback",
    })),
  );
  const { transitions } = await takeOutcomes(
    site,
    sample(site.workspace, "outcomes.jsonl", jsonLines(arms.flat())),
    at,
  );
  expect(transitions).toMatchObject([{ what: "stepped down to canary at 1%" }]);
});

test("adding a candidate again can raise its level, and other details are refused", async () => {
  const { site } = await waiting();
  const { manifest, id } = (await Desk.open(site, new Date())).histories[0];
  const { author, taskClass, fallback } = manifest;
  const candidate = await loadCandidate(sample(site.workspace, "plan.yaml", REFUND.text).path);
  const again = (other) =>
    register(site, { candidate }, { author, taskClass, scope, fallback, ...other }, new Date());
  await expect(again({ author: "zoe@example.com" })).rejects.toThrow("registered already");
  await expect(again({ fallback: "nothing" })).rejects.toThrow("registered already");
  expect(await again({ level: 4 })).toBe(id);
  expect((await Desk.open(site, new Date())).find(id)).toMatchObject({
    level: 4,
    history: { state: "approval" },
  });
});

test("an outcome whose severe is misspelt is refused, not taken for a mild one", async () => {
  const { site, id } = await serving(0);
  const outcome = {
    id: 1,
    candidate: id,
    arm: "candidate",
    rung: 1,
    at: Date.now(),
    ok: true,
    isSevere: true,
  };
  const taking = takeOutcomes(
    site,
    sample(site.workspace, "outcomes.jsonl", jsonLines([outcome])),
    new Date(),
  );
  await expect(taking).rejects.toThrow("isSevere");
});
