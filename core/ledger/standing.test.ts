import { describe, expect, test } from "vitest";
import { sandboxEachTest } from "../keys/testing/sandbox.ts";
import { checkEvidence, standingOf } from "./standing.ts";
import { ana, ben, changed, EVIDENCE, stranger, Team } from "./testing/team.ts";

sandboxEachTest();

test.each([
  ["pass", true],
  ["hold", false],
  ["unverifiable", false],
] as const)("with nothing signed, a verdict of %s gives ok: %s", async (verdict, ok) => {
  expect(await new Team().check({ verdict })).toMatchObject({ ok, anchored: false });
});

describe("an approval", () => {
  test("lets exactly its evidence through", async () => {
    const team = new Team().trustOnly(ana);
    const approval = await team.approve(ana);
    const reason = "ana@example.com approved exactly this evidence on 2026-03-01.";
    expect(await team.check()).toEqual({ ok: true, reason, anchored: false, approval });
  });

  test.each(Object.keys(EVIDENCE))("goes stale when %s changes", async (name) => {
    const team = new Team().trustOnly(ana);
    const entry = await team.approve(ana);
    const evidence = changed(name);
    expect(standingOf(await team.ledger(), evidence, entry.record.policy)).toEqual({
      stale: { entry, changed: [name] },
    });
    expect((await team.check({ evidence })).ok).toBe(false);
  });

  test("goes stale when the policy changes", async () => {
    const team = new Team().trustOnly(ana);
    await team.approve(ana);
    team.write("policy.yaml", "version: 1\nroles: {approver: [ana@example.com]}");
    expect(await team.check()).toMatchObject({
      ok: false,
      reason:
        "The comparison is held, and the policy changed since the evidence that ana@example.com approved.",
    });
  });
});

describe("a rejection", () => {
  const passes = async (team: Team, ...changes: string[]): Promise<boolean> =>
    (await team.check({ evidence: changed(...changes), verdict: "pass" })).ok;

  test("by anyone overrules an earlier approval", async () => {
    const team = new Team().trustOnly(ana);
    await team.approve(ana);
    const rejection = await team.reject(stranger);
    const reason = "An untrusted key signing as stranger@example.com rejected this candidate on 2026-03-01.";
    expect(await team.check()).toEqual({ ok: false, reason, anchored: false, rejection });
  });

  test("follows the candidate to new runs, and the runs to a new label", async () => {
    const team = new Team();
    await team.reject(ana);
    expect(await passes(team, "candidateRuns", "baseline", "result")).toBe(false);
    expect(await passes(team, "candidate")).toBe(false);
    expect(await passes(team, "candidate", "candidateRuns")).toBe(true);
  });

  test("is lifted by a later approval for as long as its signer is trusted", async () => {
    const team = new Team().trustOnly(ana, ben);
    await team.reject(ana);
    await team.approve(ben, { evidence: changed("candidateRuns") });
    expect(await passes(team)).toBe(true);
    expect(await passes(team.trustOnly(ana))).toBe(false);
  });

  test("is lifted only for the candidate that was approved", async () => {
    const team = new Team().trustOnly(ana);
    await team.reject(ana);
    await team.approve(ana, { evidence: changed("candidate") });
    expect(await passes(team, "candidate")).toBe(true);
    expect(await passes(team)).toBe(false);
  });

  test("once lifted, does not give back the approval that it overruled", async () => {
    const team = new Team().trustOnly(ana);
    await team.approve(ana);
    await team.reject(ana);
    await team.approve(ana, { evidence: changed("candidateRuns") });
    expect((await team.check({ evidence: changed("candidateRuns") })).ok).toBe(true);
    expect((await team.check()).ok).toBe(false);
  });

  test("wins a fork that two clones merge, until an approval follows both sides", async () => {
    const origin = new Team().trustOnly(ana, ben).branch();
    const [ours, theirs] = [origin.clone(), origin.clone()];
    const rejection = await theirs.reject(ben);
    const approval = await ours.approve(ana, { now: new Date("2026-04-01") });
    ours.commit().git("pull", "--no-rebase", "--no-edit", theirs.commit().root, "change");
    expect(await ours.check()).toMatchObject({ ok: false, rejection });

    const merge = await ours.approve(ana);
    expect(merge.record.parents).toEqual([approval.digest, rejection.digest].sort());
    expect(await ours.check()).toMatchObject({ ok: true, approval: merge });
  });
});

test("a check is anchored only if its trust and its ledger both are", async () => {
  const ledger = await new Team().ledger();
  const trust = { policyDigest: "", anchored: true };
  expect(checkEvidence({ ledger, trust, evidence: EVIDENCE, verdict: "pass" }).anchored).toBe(false);
});
