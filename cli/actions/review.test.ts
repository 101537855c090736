import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { project, SIDES, TOOLS } from "../testing/project.ts";

function saved() {
  const made = project();
  const { id } = made.json(["compare", ...SIDES, ...TOOLS, "--save", "--workspace", "."]);
  const acceptAll = () => {
    made.json(["decide", id, "--all", "--as", "intended", "--reason", "Meant"]);
    made.json(["decide", id, "--all", "--as", "acknowledged"]);
  };
  return { ...made, id, acceptAll };
}

test("from a terminal: decide, sign with a new key, export, and OpenSSH accepts it", () => {
  const { json, run, read, id, acceptAll, dir } = saved();
  const passphrase = { input: "correct horse\n" };
  const approve = (options) => json(["approve", id.slice(0, 8), "--reason", "Ship it"], options);
  json(["key", "create", "reviewer@example.com"], passphrase);
  expect(run(["show", id, "refund-1842"]).stdout).toContain("both could take effect");

  acceptAll();
  json(["decide", id, "--case", "refund-1842", "--as", "regression"]);
  expect(approve(passphrase).stderr).toContain("1 finding is marked as a regression");
  expect(json(["decide", id, "--all", "--as", "intended", "--reason", "Meant"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("1 of these is marked as a regression"),
  });
  expect(json(["decide", id, "--undecided", "--as", "acknowledged"])).toMatchObject({ code: 0, items: [] });
  json(["undo", id, "--case", "refund-1842"]);
  json(["decide", id, "--undecided", "--as", "either", "--reason", "The backend dedupes"]);
  expect(approve({ input: "wrong horse\n" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Wrong passphrase"),
  });
  const { digest, record } = approve(passphrase);
  expect(record.summary).toMatchObject({
    verdict: "hold",
    findings: 12,
    accepted: 12,
    acknowledged: 3,
    heldCasesOpened: 1,
  });
  expect(json(["undo", id, "--all"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("are signed"),
  });

  json(["export", "--out", "audit"]);
  const bytes = read(`audit/${digest}.json`);
  const verify =
    `-Y verify -f allowed_signers -I reviewer@example.com -n countersign -s ${digest}.json.sig`.split(" ");
  expect(String(execFileSync("ssh-keygen", verify, { cwd: join(dir, "audit"), input: bytes }))).toContain(
    "Good",
  );
  expect(bytes).not.toMatch(/refund-1842|create_refund|jsonl/);
});

test("a pack carries runs and decisions to a second reviewer, whose own decisions stay", () => {
  const { json, id, acceptAll } = saved();
  const second = ["--workspace", "second"];
  acceptAll();
  json(["pack", id, "--out", "evidence.pack"]);
  expect(json(["open", "evidence.pack", ...second]).id).toBe(id);
  expect(json(["show", id, ...second]).proposal.blockers).toEqual([]);
  json(["decide", id, "--kind", "duplicated", "--as", "regression", ...second]);
  json(["open", "evidence.pack", ...second]);
  expect(json(["show", id, ...second]).proposal.summary.regressions).toBe(1);
  expect(json(["check", "evidence.pack"])).toMatchObject({ code: 1, id });
});

test("a pack that is edited, cut short or no pack at all is refused, and leaves nothing", () => {
  const { json, write, id, dir } = saved();
  json(["pack", id, "--out", "evidence.pack"]);
  const bytes = readFileSync(join(dir, "evidence.pack"));
  const text = String(gunzipSync(bytes));
  write("edited.pack", gzipSync(text.replace("refund-1842-retry", "refund-1842")));
  write("lax.pack", gzipSync(text.replace("effect: write", "effect: read")));
  write("short.pack", bytes.subarray(0, bytes.length / 2));
  for (const [file, cause] of [
    ["edited.pack", "edited"],
    ["lax.pack", "edited"],
    ["short.pack", "damaged"],
    [SIDES[0], "not a Countersign pack"],
    ["none", "no such file"],
  ]) {
    const { code, stderr } = json(["open", file, "--workspace", "second"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(`${file}: .*${cause}`)]);
  }
  expect(json(["prune", "--workspace", "second"]).runs).toBe(0);
});

test("forgetting erases the runs from disk, and the decisions come back with them", () => {
  const { json, id, acceptAll, dir } = saved();
  const folder = join(dir, ".countersign", "private");
  const isOnDisk = () =>
    readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes("pay_1842"));
  acceptAll();
  expect(isOnDisk()).toBe(true);
  expect(json(["forget", id]).sides).toBe(2);
  expect(isOnDisk()).toBe(false);
  json(["compare", ...SIDES, "--save"]);
  expect(json(["show", id]).proposal.blockers).toEqual([]);
});

test("after a re-run, a decision is offered again for the same finding, and does not count by itself", () => {
  const { json, read, write, acceptAll } = saved();
  acceptAll();
  write(
    "candidate.jsonl",
    read("candidate.jsonl").replaceAll("I'm sorry", "So sorry").replace("1842-retry", "1842-again"),
  );
  const { id } = json(["compare", ...SIDES, "--save"]);
  const [same] = json(["show", id, "--kind", "duplicated"]).cases;
  const findingOf = (name) => json(["show", id, name]).trials[0].findings[0];
  expect(findingOf(same.case)).toMatchObject({ earlier: { ruling: "intended", reason: "Meant" } });
  expect(findingOf("refund-1842").earlier).toBeUndefined();
  expect(json(["show", id]).proposal.summary.accepted).toBe(0);
});

test("the demo has every kind of finding and an approval, and stays out of a real workspace", () => {
  const { json } = saved();
  const demo = ["--workspace", "demo"];
  const { comparison } = json(["demo", "--no-open", ...demo]);
  expect(json(["demo", "--no-open", ...demo]).comparison).toBe(comparison);
  expect(json(["show", comparison, ...demo]).causes.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["changed", "duplicated", "novel", "omitted", "premature", "reordered"]),
  );
  expect(json(["list", ...demo]).comparisons.filter(({ standing }) => standing.approval)).toHaveLength(1);
  expect(json(["verify", ...demo]).state).toBe("verified");
  expect(json(["demo", "--no-open", "--workspace", "."])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in use"),
  });
});

test("a line separator inside a trace or a result does not end its line", () => {
  const { json, read, write } = project();
  for (const side of SIDES) write(side, read(side).replaceAll("refund", "re\u2028fund"));
  const { id } = json(["pack", ...SIDES, "--out", "evidence.pack"]);
  expect(json(["open", "evidence.pack"]).id).toBe(id);
  write("results.jsonl", `${JSON.stringify({ id: "a\u2029b", steps: {}, run: { state: "completed" } })}\n`);
  expect(json(["validate", "results.jsonl", "--kind", "results"]).code).toBe(0);
});
