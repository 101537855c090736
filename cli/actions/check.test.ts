import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REFUND, recordedRuns } from "../../fixtures/demo/plans.ts";
import { refundRetry } from "../../fixtures/demo/scenarios.ts";
import { project, SIDES, TOOLS } from "../testing/project.ts";

const ANCHORED = ["--trusted-ref", "main"];

/** A repository whose main branch holds the workspace and one trusted key, with a branch checked out. */
function repository() {
  const made = project(refundRetry());
  const { json, git, sshKey } = made;
  git("init", "--initial-branch", "main");
  const { id } = json(["compare", ...SIDES, ...TOOLS, "--save", "--workspace", "."]);
  json(["key", "add", "reviewer@example.com", sshKey("reviewer")]);
  const commit = () => {
    git("add", "--all");
    git("commit", "--message", "Change");
  };
  commit();
  git("switch", "--create", "change");
  const sign = (command, signer = "reviewer@example.com", which = id) =>
    json([command, which, "--reason", "Reviewed", "--signer", signer]);
  return {
    ...made,
    id,
    sign,
    approve(signer) {
      json(["decide", id, "--all", "--as", "intended", "--reason", "Meant"]);
      return sign("approve", signer);
    },
    merge() {
      commit();
      git("branch", "--force", "main");
    },
    check: (...flags) => json(["check", ...SIDES, ...flags]),
  };
}

const failing = (reason) => ({ code: 1, ok: false, reason: expect.stringMatching(reason) });

test("a held comparison fails until a trusted person approves exactly it", () => {
  const { check, approve, sign } = repository();
  expect(check(...ANCHORED)).toMatchObject(failing(/no trusted approval/));
  expect(sign("approve")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("1 finding is undecided"),
  });
  approve();
  expect(check(...ANCHORED)).toMatchObject({ code: 0, ok: true, anchored: true, verdict: "hold" });
  expect(check()).toMatchObject({ code: 0, anchored: false });
});

test("it fails after the runs change", () => {
  const { check, approve, read, write } = repository();
  approve();
  write("candidate.jsonl", read("candidate.jsonl").replace("I'm sorry", "So sorry"));
  expect(check(...ANCHORED)).toMatchObject(failing(/the candidate's runs changed/));
});

test("it fails after a write is relabelled as a read, in the workspace, a named file or a pack", () => {
  const { check, json, read, write } = repository();
  const lax = read("tools.yaml").replace("effect: write\n    level: 4", "effect: read");
  for (const file of ["tools.yaml", ".countersign/tools.yaml"]) write(file, lax);
  json(["pack", ...SIDES, "--out", "evidence.pack"]);
  expect(check()).toMatchObject({ code: 0, verdict: "pass" });
  for (const result of [
    check(...ANCHORED),
    check(...ANCHORED, ...TOOLS),
    json(["check", "evidence.pack", ...ANCHORED]),
  ]) {
    expect(result).toMatchObject({ ...failing(/held/), verdict: "hold" });
  }
});

test("it fails on an approval by a key that the branch added", () => {
  const { check, json, approve, sshKey } = repository();
  json(["key", "add", "author@example.com", sshKey("author")]);
  approve("author@example.com");
  expect(check().code).toBe(0);
  expect(check(...ANCHORED)).toMatchObject(failing(/untrusted/));
  expect(json(["verify", ...ANCHORED])).toMatchObject({ code: 3, state: "untrusted" });
});

test("it fails after a rejection is deleted", () => {
  const { check, approve, sign, merge, dir } = repository();
  approve();
  const { digest } = sign("reject");
  merge();
  expect(check(...ANCHORED)).toMatchObject(failing(/rejected this candidate/));
  for (const ending of ["json", "json.sig"])
    rmSync(join(dir, ".countersign", "ledger", `${digest}.${ending}`));
  expect(check().code).toBe(0);
  expect(check(...ANCHORED)).toMatchObject(failing(/broken/));
});

test("it fails after a record is edited", () => {
  const { check, json, approve, read, write } = repository();
  const file = `.countersign/ledger/${approve().digest}.json`;
  expect(json(["verify", ...ANCHORED])).toMatchObject({ code: 0, state: "verified" });
  write(file, read(file).replace("Reviewed", "Admired!"));
  expect(check(...ANCHORED)).toMatchObject(failing(/broken/));
  expect(json(["verify"])).toMatchObject({ code: 1, state: "broken" });
});

test("a rejection outlasts new runs of the same candidate, even ones that pass", () => {
  const { check, sign, read, write } = repository();
  sign("reject");
  const { model } = JSON.parse(read("candidate.jsonl"));
  const passing = (name) => JSON.stringify({ ...JSON.parse(read("baseline.jsonl")), model: name });
  write("candidate.jsonl", passing(model));
  expect(check(...ANCHORED)).toMatchObject({ ...failing(/rejected/), verdict: "pass" });
  write("candidate.jsonl", passing("another-model"));
  expect(check(...ANCHORED).code).toBe(0);
});

test("an approval covers the candidate's files", () => {
  const { check, json, sign, write } = repository();
  const prompt = ["--candidate-file", "prompt.md"];
  write("prompt.md", "Be brief.");
  const { id } = json(["compare", ...SIDES, "--save", ...prompt]);
  json(["decide", id, "--all", "--as", "either", "--reason", "Fine"]);
  sign("approve", undefined, id);
  expect(check(...ANCHORED, ...prompt).code).toBe(0);
  write("prompt.md", "Be generous.");
  expect(check(...ANCHORED, ...prompt)).toMatchObject(failing(/the candidate changed/));
});

test("a pack that passes is no evidence for files that have changed since", () => {
  const { json, write } = repository();
  const prompt = ["--candidate-file", "prompt.md"];
  const check = (pack) => json(["check", pack, ...ANCHORED, ...prompt]);
  write("prompt.md", "Be brief.");
  json(["pack", "baseline.jsonl", "baseline.jsonl", "--out", "with.pack", ...prompt]);
  json(["pack", "baseline.jsonl", "baseline.jsonl", "--out", "without.pack"]);
  expect(check("with.pack").code).toBe(0);
  expect(check("without.pack")).toMatchObject(failing(/other files/));
  write("prompt.md", "Be generous.");
  expect(check("with.pack")).toMatchObject(failing(/other files/));
});

test("a replay's pack is tied to its candidate file", () => {
  const { json, write } = project({ baseline: recordedRuns(REFUND, 1, 2), candidate: [] });
  const check = () => json(["check", "evidence.pack", "--candidate-file", "plan.yaml"]);
  write("plan.yaml", REFUND.text);
  const { id } = json(["replay", "baseline.jsonl", "plan.yaml", ...TOOLS, "--save", "--workspace", "."]);
  expect(json(["pack", id, "--out", "evidence.pack", ...TOOLS]).stderr).toContain("packed as it was made");
  json(["pack", id, "--out", "evidence.pack"]);
  expect(check().code).toBe(0);
  write("plan.yaml", REFUND.text.replace("refund-", "again-"));
  expect(check()).toMatchObject(failing(/other files/));
});

test("in CI it needs a trusted ref, and a mistyped workspace is not an empty ledger", () => {
  const { json, dir } = repository();
  const same = ["check", "baseline.jsonl", "baseline.jsonl"];
  expect(json(same, { env: { CI: "true" } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--trusted-ref"),
  });
  expect(json([...same, ...ANCHORED], { env: { CI: "true" } }).code).toBe(0);
  for (const command of [same, ["verify"]]) expect(json([...command, "--workspace", "typo"]).code).toBe(2);
  expect(readdirSync(dir)).not.toContain("typo");
});

test("Git sees the shared files, and no run", () => {
  const { git, approve, merge } = repository();
  const { digest } = approve();
  merge();
  expect(String(git("ls-files", ".countersign")).trim().split("\n")).toEqual(
    [
      ".gitattributes",
      ".gitignore",
      "allowed_signers",
      `ledger/${digest}.json`,
      `ledger/${digest}.json.sig`,
      "tools.yaml",
    ].map((name) => `.countersign/${name}`),
  );
});
