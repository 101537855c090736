import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TOOLS, writeCorpus } from "../../bench/corpus.ts";
import { call, jsonLines, nativeRun, say, user } from "../../fixtures/script.ts";
import { runOf } from "../compare/testing/judge.ts";
import { DAMAGED_STORE } from "../errors.ts";
import { compareSides } from "../review/compare-sides.ts";
import { rulebookOf } from "../review/rulebook-of.ts";
import { partsOf } from "../runs/digest.ts";
import { workspaceAt } from "../workspace/workspace.ts";
import { Briefs } from "./briefs.ts";
import { packRun } from "./packed-run.ts";
import { prune } from "./prune.ts";
import { loadRun, saveRun } from "./runs.ts";
import { importSide } from "./sides.ts";
import { Store } from "./store.ts";

function fresh() {
  const dir = mkdtempSync(join(tmpdir(), "countersign-"));
  const workspace = workspaceAt(dir);
  const store = new Store(workspace);
  onTestFinished(() => {
    store[Symbol.dispose]();
    rmSync(dir, { recursive: true });
  });
  const count = (from) => store.get(`SELECT count(*) AS n FROM ${from}`).n;
  return { dir, workspace, store, count, file: join(workspace.dir, "private", "store.db") };
}

const STEPS = [user("Hello \ud800\0"), call("get", '{"id": 9007199254740993}', "x".repeat(999)), say("Done")];

test("a run comes back whole, with exact numbers and odd text", () => {
  const { store } = fresh();
  const run = runOf(STEPS, {
    system: "Be kind",
    model: "m",
    tools: [],
    input: JSON.rawJSON("107505301260286111"),
  });
  const loaded = loadRun(store, saveRun(store, packRun(run)));
  expect(loaded).toEqual(run);
  expect(JSON.stringify(loaded.input)).toBe("107505301260286111");
});

test("a run's digest is fixed, ignores spelling and labels, and covers content", () => {
  const digest = (args, fields) => partsOf(runOf([user("Hi"), call("get", args), say("Bye")], fields)).digest;
  const plain = digest('{"a":1,"b":9007199254740993}');
  expect(plain).toMatchInlineSnapshot(`"3d9aae8c99e0ee462645231a7035a3c152a194a27d6bbba0e920cd10ba974af0"`);
  expect(digest('{ "b": 9007199254740993.0, "a": 1 }', { case: "x", trial: 2 })).toBe(plain);
  expect(digest('{"a":1,"b":9007199254740992}')).not.toBe(plain);
  expect(digest('{"a":1,"b":9007199254740993}', { system: "New" })).not.toBe(plain);
});

test("importing a file twice adds nothing, yet identical trials stay two", async () => {
  const { dir, store, count } = fresh();
  const path = join(dir, "runs.jsonl");
  writeFileSync(path, jsonLines([nativeRun(STEPS), nativeRun(STEPS)]));
  const first = await importSide(store, { path });
  expect(await importSide(store, { path })).toEqual(first);
  expect([first.runs, count("sides"), count("side_runs"), count("runs")]).toEqual([2, 1, 2, 1]);
  writeFileSync(path, jsonLines([nativeRun(STEPS)]));
  expect((await importSide(store, { path })).digest).not.toBe(first.digest);
});

async function compared(store, corpus) {
  const baseline = await importSide(store, { path: corpus.baseline });
  const candidate = await importSide(store, { path: corpus.candidate });
  const request = { baseline, candidate, tools: TOOLS, packs: [], pairs: [], candidateFiles: [] };
  return () => compareSides(store, request, new Date(0));
}

test("a comparison comes out the same with workers or briefs as without, and damage is named", async () => {
  const { dir, store } = fresh();
  const corpus = writeCorpus(dir, 300, 1);
  await store.crew.hire(Number.MAX_SAFE_INTEGER);
  using alone = new Store();
  const [withWorkers, without] = [await compared(store, corpus), await compared(alone, corpus)];
  expect(await withWorkers()).toEqual(await without());

  using briefed = new Store();
  briefed.briefs = new Briefs(JSON.stringify(rulebookOf({ tools: TOOLS, packs: [] })));
  const fromBriefs = await compared(briefed, corpus);
  briefed.run("UPDATE runs SET content = x'00'");
  expect(await fromBriefs()).toEqual(await without());

  // The first cases are the ones that go to a worker.
  store.run("UPDATE runs SET content = x'00' WHERE id = 1");
  await expect(withWorkers()).rejects.toMatchObject({ name: "InputError", message: DAMAGED_STORE });
});

test("a cancelled import leaves nothing, and spares what was there", async () => {
  const { dir, store, count } = fresh();
  const { baseline, candidate } = writeCorpus(dir, 150, 1);
  await importSide(store, { path: baseline });
  const sizes = () => ["sides", "runs", "calls", "bodies"].map(count);
  const before = sizes();
  const cancel = (done) => {
    if (done > 0.5) throw new Error("cancelled");
  };
  await expect(importSide(store, { path: candidate }, cancel)).rejects.toThrow("cancelled");
  expect(sizes()).toEqual(before);
});

test("a killed import leaves nothing visible, and pruning erases it only once its process is gone", async () => {
  const { dir, workspace, store, count } = fresh();
  const { baseline } = writeCorpus(dir, 150, 1);
  const script = `
    const { Store } = await import(${JSON.stringify(new URL("store.ts", import.meta.url))});
    const { importSide } = await import(${JSON.stringify(new URL("sides.ts", import.meta.url))});
    await importSide(new Store(${JSON.stringify(workspace)}), ${JSON.stringify({ path: baseline })}, (done) => {
      if (done < 0.3) return;
      console.log("midway");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50_000);
    });`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", script]);
  await once(child.stdout, "data");
  expect(prune(store).runs).toBe(0);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(count("sides WHERE digest NOT NULL")).toBe(0);
  expect(prune(store).runs).toBeGreaterThan(0);
  expect(count("bodies")).toBe(0);
});

test("pruning leaves a command the baseline that it has imported, while it imports the candidate", async () => {
  const { dir, store } = fresh();
  const { baseline, candidate } = writeCorpus(dir, 3, 1);
  await importSide(store, { path: baseline });
  const removed = [];
  await importSide(store, { path: candidate }, () => removed.push(prune(store).runs));
  expect(new Set(removed)).toEqual(new Set([0]));
  expect(prune(store).runs).toBe(6);
});

test("a store from a newer version, or a damaged one, is refused untouched", () => {
  const { workspace, store, file } = fresh();
  store.db.pragma("user_version = 99");
  store[Symbol.dispose]();
  const bytes = readFileSync(file);
  expect(() => new Store(workspace)).toThrow("made by a newer Countersign");
  expect(readFileSync(file).equals(bytes)).toBe(true);
  writeFileSync(file, "not a database, but long enough to have a header");
  expect(() => new Store(workspace)).toThrow(/store\.db: .*is damaged/);
});
