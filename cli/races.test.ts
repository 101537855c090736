import { join } from "node:path";
import { expect, test } from "vitest";
import { ephemeralSigner } from "../core/keys/signer.ts";
import { trustKey } from "../core/ledger/trust.ts";
import { loadCandidate } from "../core/replay/candidate.ts";
import { loadPlan, prepareReplay } from "../core/replay/stored/replays.ts";
import { renderReport } from "../core/report/render.ts";
import { decide } from "../core/review/decisions.ts";
import { writePack } from "../core/review/pack.ts";
import { changeDecisions, propose, signComparison } from "../core/review/sign-off.ts";
import { loadComparison, pinComparison } from "../core/store/comparisons.ts";
import { importSide } from "../core/store/sides.ts";
import { Store } from "../core/store/store.ts";
import { workspaceAt } from "../core/workspace/workspace.ts";
import { CASES, decision, held, SAVE } from "./testing/held.ts";
import { SIDES } from "./testing/project.ts";

// One process stops at a chosen point, while another changes the workspace.

function saved() {
  const folder = held();
  const workspace = workspaceAt(folder.dir);
  return { ...folder, workspace, id: folder.json(SAVE).id };
}

const ruling = (as) => ({ ruling: as, reason: "Intended", decidedAt: "2030-01-01T00:00:00.000Z" });

test("a comparison that is saved again or forgotten during a review never seems decided", async () => {
  const { json, workspace, id } = saved();
  using store = new Store(workspace);
  const opened = loadComparison(store, id);
  json(SAVE);
  expect((await propose(workspace, store, opened)).blockers).toEqual([`${CASES} findings are undecided.`]);
  expect(decide(store, opened, { cases: [1] }, ruling("intended"), false)).toHaveLength(1);
  json(["forget", id]);
  await expect(propose(workspace, store, opened)).rejects.toThrow("has no comparison");
});

test("a report and a pack are whole, though their comparison is saved again meanwhile", async () => {
  const { json, workspace, id, dir } = saved();
  using store = new Store(workspace);
  using comparison = pinComparison(store, id);
  json(SAVE);
  expect([...renderReport(store, comparison, "junit")].join("").match(/<testcase /g)).toHaveLength(CASES);
  await writePack(store, comparison, join(dir, "evidence.pack"));
  expect(json(["check", "evidence.pack"])).toMatchObject({ id, counts: { hold: CASES } });
});

test("a regression that is marked while a key waits stops the approval", async () => {
  const { json, workspace, id } = saved();
  json(decision(id));
  using store = new Store(workspace);
  const key = ephemeralSigner("slow@example.com");
  trustKey(workspace, key.principal, key.publicKey);
  const sign = (bytes) => {
    json(["decide", id, "--all", "--as", "regression"]);
    return key.sign(bytes);
  };
  const comparison = loadComparison(store, id);
  const shown = (await propose(workspace, store, comparison)).digest;
  const signing = { kind: "approval", reason: "Fine", shown, signer: { ...key, sign }, now: new Date() };
  await expect(signComparison(workspace, store, comparison, signing)).rejects.toThrow("has changed");
  expect(json(["check", ...SIDES]).code).toBe(1);
});

test("an approval that lands while a decision waits stops the decision", async () => {
  const { json, workspace, id } = saved();
  json(decision(id));
  using store = new Store(workspace);
  const comparison = loadComparison(store, id);
  const write = store.write.bind(store);
  store.write = (work) => {
    store.write = write;
    json(["approve", id, "--reason", "Fine"]);
    return write(work);
  };
  const marking = changeDecisions(workspace, store, comparison, (isSigned) =>
    decide(store, comparison, {}, ruling("regression"), isSigned),
  );
  await expect(marking).rejects.toThrow("these decisions are signed");
});

test("a replay under other policy packs does not take over an unfinished one", async () => {
  const { workspace, dir, read } = saved();
  using store = new Store(workspace);
  const plan = {
    baseline: await importSide(store, { path: join(dir, "baseline.jsonl") }),
    candidate: await loadCandidate(join(dir, "plan.yaml")),
    tools: read("tools.yaml"),
    packs: ["name: shop\nversion: 1\nrules: [{ id: none, tool: create_refund, decision: deny }]\n"],
  };
  const strict = prepareReplay(store, plan, new Date());
  expect(prepareReplay(store, { ...plan, packs: [] }, new Date())).not.toBe(strict);
  expect(loadPlan(store, strict).packs).toEqual(plan.packs);
  expect(prepareReplay(store, { ...plan, packs: [`# Ours\n${plan.packs}`] }, new Date())).toBe(strict);
});

test("a failed replay counts against its candidate, even if it is forgotten at once", () => {
  const { json } = held();
  const { id: candidate } = json("candidate add plan.yaml --task-class refunds --fallback agent".split(" "));
  const { id, counts } = json("replay candidate.jsonl plan.yaml --tools tools.yaml --save".split(" "));
  expect(counts.pass).toBe(0);
  expect(json(["forget", id]).code).toBe(0);
  expect(json(["candidate", "show", candidate]).comparisons).toMatchObject([{ id }]);
});
