import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { createApp } from "../core/api/app.ts";
import { sandboxEachTest } from "../core/keys/testing/sandbox.ts";
import { workspaceAt } from "../core/workspace/workspace.ts";
import { seeded } from "../fixtures/random.ts";
import { CASES, decision, held, SAVE, STORE } from "./testing/held.ts";
import { BIN, SIDES } from "./testing/project.ts";

// KILLS=200 npx vitest run faults
const KILLS = Number(process.env.KILLS ?? 10);
sandboxEachTest();

function integrity(dir) {
  const db = new Database(join(dir, STORE));
  try {
    return [db.pragma("integrity_check", { simple: true }), ...db.pragma("foreign_key_check")];
  } finally {
    db.close();
  }
}

test(`${KILLS} kills lose nothing that was acknowledged, and show nothing half done`, {
  timeout: 60_000 + KILLS * 8000,
}, async () => {
  const { dir, json, start } = held();
  const random = seeded(1);
  const snapshot = (name) => cpSync(join(dir, ".countersign"), join(dir, name), { recursive: true });
  const restore = (name) => {
    rmSync(join(dir, ".countersign"), { recursive: true });
    cpSync(join(dir, name), join(dir, ".countersign"), { recursive: true });
  };
  const timed = (from, args) => {
    snapshot(from);
    const began = performance.now();
    return { from, args, ...json(args), ms: performance.now() - began };
  };
  const migrating = timed("new", ["list"]);
  const importing = timed("empty", SAVE);
  const { id } = importing;
  const steps = [
    migrating,
    importing,
    timed("compared", decision(id)),
    timed("decided", ["approve", id, "--reason", "Fine"]),
    timed("signed", ["replay", SIDES[0], "plan.yaml", "--save"]),
  ];
  const state = () => {
    const { comparisons } = json(["list"]);
    const { summary } = json(["show", id, "--limit", "0"]).proposal ?? {};
    return {
      comparisons: comparisons.map(({ id, counts }) => ({ id, counts })),
      accepted: summary?.accepted,
      records: json(["verify"]).entries.length,
    };
  };
  const final = state();
  const before = ({ from }) => {
    restore(from);
    return state();
  };
  const states = [...steps.map(before), final];

  for (let killed = 0; killed < KILLS; ) {
    const at = killed % steps.length;
    const { from, args, ms } = steps[at];
    restore(from);
    const running = start(args);
    // Its first part is only Node starting.
    await setTimeout(ms * (0.4 + 0.6 * random()));
    running.child.kill("SIGKILL");
    const isAcknowledged = (await running).code !== null;
    expect(states.slice(isAcknowledged ? at + 1 : at, at + 2)).toContainEqual(state());
    expect([json(["verify"]).code, ...integrity(dir)]).toEqual([0, "ok"]);
    if (isAcknowledged) continue;
    killed++;
    expect(json(args).code).toBe(steps[at].code);
    expect(state().comparisons).toEqual(states[at + 1].comparisons);
  }
});

test("the app and several commands share a workspace", async () => {
  const { dir, json, start } = held();
  const { id } = json(SAVE);
  const app = createApp({ workspace: workspaceAt(dir) });
  const running = Promise.all([
    start(SAVE),
    start(["replay", SIDES[0], "plan.yaml", "--save"]),
    start(["compare", SIDES[0], SIDES[0], "--save"]),
    start(decision(id)),
    start(["reject", id, "--reason", "No"]),
  ]);
  const statuses = new Set();
  while (!(await Promise.race([running, setTimeout(20)])))
    statuses.add(
      (
        await app.fetch(
          new Request(`http://localhost/api/comparisons/${id}/cases/1/opened`, { method: "POST" }),
        )
      ).status,
    );
  await app.close();
  const ended = await running;
  // Nobody signs counts that changed after they were shown, so the rejection may have to be made again.
  if (ended[4].stderr.includes("changed since it was shown"))
    ended[4] = json(["reject", id, "--reason", "No"]);
  expect(ended.map(({ code }) => code)).toEqual([1, 0, 0, 0, 0]);
  expect([...statuses]).toEqual([200]);
  expect(json(["show", id]).proposal.summary).toMatchObject({ accepted: CASES, heldCasesOpened: 1 });
  expect([json(["list"]).comparisons.length, json(["verify"]).code, ...integrity(dir)]).toEqual([3, 0, "ok"]);
});

const canMount =
  spawnSync("bwrap", ["--dev-bind", "/", "/", "--size", "4096", "--tmpfs", "/mnt", "true"]).status === 0;

test.skipIf(!canMount).for([0, 40, 400])(
  "with %i kB left on the disk, each write fails clearly or succeeds, and nothing is lost",
  (room) => {
    const { dir, json, env } = held();
    const { id } = json(SAVE);
    json(decision(id));
    const script = `
    cp -r .countersign /mnt/; head -c ${room * 1024} /dev/zero > /mnt/room; cat /dev/zero > /mnt/filler 2>/dev/null; rm /mnt/room
    run() { "${process.execPath}" "${BIN}" "$@" --workspace /mnt >/dev/null; echo $?; }
    run replay ${SIDES[0]} plan.yaml --save
    run approve ${id} --reason Fine
    rm -r .countersign; cp -r /mnt/.countersign .`;
    const disk = ["--dev-bind", "/", "/", "--size", String(32 << 20), "--tmpfs", "/mnt"];
    const { stdout, stderr } = spawnSync("bwrap", [...disk, "sh", "-c", script], {
      cwd: dir,
      env,
      encoding: "utf8",
    });
    expect(stdout).toMatch(/^2\n[02]\n$/);
    expect(stderr).toMatch(/disk is full|disk has room/);
    expect(json(["verify"])).toMatchObject({ code: 0, entries: { length: stdout.endsWith("0\n") ? 1 : 0 } });
    expect([
      json(["list"]).comparisons.length,
      json(["show", id]).proposal.summary.accepted,
      ...integrity(dir),
    ]).toEqual([1, CASES, "ok"]);
  },
);

test("a damaged store says so, and a pack is the way back", () => {
  const { dir, json } = held();
  const { id } = json(SAVE);
  json(decision(id));
  json(["approve", id, "--reason", "Fine"]);
  json(["pack", id, "--out", "evidence.pack"]);
  const bytes = readFileSync(join(dir, STORE));
  writeFileSync(join(dir, STORE), bytes.fill(0x55, bytes.length >> 2));
  expect(json(["report", id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("store is damaged"),
  });
  expect([json(["verify"]).code, json(["check", "evidence.pack"]).code]).toEqual([0, 0]);
  rmSync(join(dir, STORE));
  json(["open", "evidence.pack"]);
  expect(json(["show", id]).proposal.summary.accepted).toBe(CASES);
});

test("one changed byte in the store is damage, and never a verdict or an empty review", () => {
  const { dir, json } = held();
  const { id } = json(SAVE);
  const after = (sql, command) => {
    new Database(join(dir, STORE)).exec(sql).close();
    return json(command);
  };
  const preview = ["tools", "preview", id, "tools.yaml"];
  const damaged = { code: 2, stderr: expect.stringContaining("store is damaged") };
  expect(after("UPDATE calls SET call = replace(call, 'again-', 'refund-')", preview)).toMatchObject(damaged);
  expect(json(SAVE)).toMatchObject({ id, counts: { hold: CASES } });
  expect(after("DELETE FROM items", ["approve", id, "--reason", "Fine"])).toMatchObject(damaged);
  expect(after("UPDATE comparisons SET summary = substr(summary, 2)", ["list"])).toMatchObject(damaged);
});
