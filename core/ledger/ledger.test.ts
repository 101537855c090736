import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sha256 } from "../json/digest.ts";
import { sshSigner } from "../keys/ssh-signer.ts";
import { makeSshKey } from "../keys/testing/openssh.ts";
import { sandboxEachTest } from "../keys/testing/sandbox.ts";
import { historiesOf } from "./ledger.ts";
import { encodeRecord } from "./record.ts";
import { writeRecord } from "./record-files.ts";
import { ana, ben, changed, RECORD, stranger, Team } from "./testing/team.ts";

sandboxEachTest();

test("an empty ledger is verified", async () => {
  expect(await new Team().ledger()).toEqual({ state: "verified", anchored: false, entries: [] });
});

test("entries are plain data, newest first, and before their parents whatever the clock said", async () => {
  const team = new Team().trustOnly(ana);
  const parent = await team.reject(ana, { now: new Date("2026-03-02") });
  const child = await team.approve(ana, { now: new Date("2026-03-01") });
  const other = await team.approve(ana, {
    now: new Date("2026-03-03"),
    evidence: changed("candidate", "candidateRuns"),
  });
  const ledger = await team.ledger();
  expect(ledger.entries).toEqual([other, child, parent]);
  expect(JSON.parse(JSON.stringify(ledger))).toStrictEqual(ledger);
});

test("a sign-off is no part of any candidate's history", async () => {
  const team = new Team().trustOnly(ana);
  await team.approve(ana);
  expect(historiesOf(await team.ledger(), "promotion").size).toBe(0);
});

test.each(["ed25519", "ecdsa", "rsa"])("an approval by an SSH %s key is verified", async (type) => {
  const signer = await sshSigner(ana.principal, makeSshKey({ type }));
  const team = new Team().trustOnly(signer);
  expect(await team.approve(signer)).toMatchObject({ state: "verified", publicKey: signer.publicKey });
});

describe("integrity", () => {
  test.each<[string, (file: string) => unknown, string]>([
    ["a record is edited", (file) => appendFileSync(file, "\n"), "edited"],
    ["a signature is deleted", (file) => rmSync(`${file}.sig`), "signature file is missing"],
    ["a signature is emptied", (file) => writeFileSync(`${file}.sig`, ""), "signature is not valid"],
    [
      "a signature is for other bytes",
      async (file) => writeFileSync(`${file}.sig`, await ana.sign(Buffer.from("{}"))),
      "signature is not valid",
    ],
    [
      "a record is renamed",
      (file) =>
        ["", ".sig"].map((end) => renameSync(file + end, file.replace(/\w+\.json$/, "old.json") + end)),
      "renamed",
    ],
  ])("fails, and even a pass is refused, when %s", async (_, damage, problem) => {
    const team = new Team().trustOnly(ana);
    await damage(team.fileOf(await team.reject(ana)));
    expect(await team.ledger()).toMatchObject({ state: "broken", problem: expect.stringContaining(problem) });
    expect((await team.check({ verdict: "pass" })).ok).toBe(false);
  });

  test("fails when a parent is deleted, and the approval on top stops counting", async () => {
    const team = new Team().trustOnly(ana);
    const rejection = await team.reject(ana);
    await team.approve(ana);
    team.delete(rejection);
    expect(await team.check()).toEqual({
      ok: false,
      anchored: false,
      reason: expect.stringContaining(`${rejection.digest.slice(0, 12)}, which it follows, is missing`),
    });
  });

  test.each([
    ['"approval"', '"quarantine"'],
    ["sign-off:v1", "sign-off:v2"],
  ])("fails on a signed record with %s turned into %s", async (from, to) => {
    const team = new Team().trustOnly(ana);
    const bytes = Buffer.from(encodeRecord(RECORD).toString().replace(from, to));
    writeRecord(team.workspace, bytes, await ana.sign(bytes));
    expect(await team.check({ verdict: "pass" })).toMatchObject({
      ok: false,
      reason: expect.stringContaining("newer"),
    });
  });

  test("survives stray files, and what an interrupted write leaves", async () => {
    const team = new Team().trustOnly(ana);
    const entry = await team.approve(ana);
    const strays = [
      ".DS_Store",
      "README.md",
      "notes.json",
      `._${entry.digest}.json`,
      `._${entry.digest}.json.sig`,
    ];
    for (const name of [...strays, ".1234.tmp", `${sha256("unfinished")}.json.sig`])
      team.write(`ledger/${name}`, "x");
    expect(await team.ledger()).toMatchObject({ state: "verified", entries: [entry] });
  });

  test("a record does not appear if its signature cannot be written", async () => {
    const team = new Team();
    const bytes = encodeRecord(RECORD);
    mkdirSync(`${team.fileOf({ digest: sha256(bytes) })}.sig`, { recursive: true });
    expect(() => writeRecord(team.workspace, bytes, "signature")).toThrow(".json.sig");
    expect((await team.ledger()).entries).toEqual([]);
  });
});

describe("authority", () => {
  test("a removed key's approval is intact but untrusted until an approver signs on top of it", async () => {
    const team = new Team().trustOnly(ana, ben);
    await team.approve(ben);
    team.trustOnly(ana);
    expect(await team.ledger()).toMatchObject({
      state: "untrusted",
      problem: expect.stringContaining(ben.principal),
    });

    await team.reject(stranger);
    expect((await team.ledger()).state).toBe("untrusted");

    await team.approve(ana, { evidence: changed("baseline") });
    const { state, entries } = await team.ledger();
    expect(state).toBe("verified");
    expect(entries.at(-1)).toMatchObject({ state: "untrusted", superseded: true });
    expect((await team.check()).ok).toBe(false);
  });

  test("only an approver's record supersedes an untrusted one", async () => {
    const team = new Team().trustOnly(stranger);
    await team.approve(stranger);
    team.trustOnly(ana, ben).write("policy.yaml", `version: 1\nroles: {approver: [${ana.principal}]}`);
    await team.reject(ben);
    await team.reject(stranger);
    expect((await team.ledger()).entries.filter(({ superseded }) => superseded)).toEqual([]);
  });

  test("a known key without the approver's role can reject, and cannot approve", async () => {
    const team = new Team().trustOnly(ana, ben);
    team.write("policy.yaml", `version: 1\nroles: {approver: [${ana.principal}]}`);
    const bytes = encodeRecord({ ...RECORD, reviewer: ben.principal });
    writeRecord(team.workspace, bytes, await ben.sign(bytes));
    expect((await team.ledger()).entries).toMatchObject([
      { state: "untrusted", problem: expect.stringContaining("It does not count") },
    ]);
    expect((await team.reject(ben)).state).toBe("verified");
  });

  test("a trusted key cannot approve under someone else's name", async () => {
    const team = new Team().trustOnly(ana, ben);
    const bytes = encodeRecord(RECORD);
    writeRecord(team.workspace, bytes, await ben.sign(bytes));
    expect(await team.check()).toMatchObject({ ok: false, reason: expect.stringContaining("untrusted") });
  });

  test("an expired key cannot backdate an approval", async () => {
    const team = new Team().write(
      "allowed_signers",
      `${ana.principal} valid-before="20200101" ${ana.publicKey}`,
    );
    await team.approve(ana, { now: new Date("2019-06-01") });
    expect(await team.ledger()).toMatchObject({
      state: "untrusted",
      problem: expect.stringContaining("dates"),
    });
  });

  test("a stranger's rejection is marked untrusted, but grants nothing that the ledger relies on", async () => {
    const team = new Team();
    await team.reject(stranger);
    expect(await team.ledger()).toMatchObject({ state: "verified", entries: [{ state: "untrusted" }] });
  });
});

test("a history of 10,000 records is read in order and followed to its start", async () => {
  const team = new Team().trustOnly(ana);
  const chain = [(await team.reject(ana)).digest];
  while (chain.length < 10_000) {
    const bytes = encodeRecord({ ...RECORD, parents: chain.slice(-1) });
    const digest = sha256(bytes);
    team
      .write(`ledger/${digest}.json`, bytes.toString())
      .write(`ledger/${digest}.json.sig`, await ana.sign(bytes));
    chain.push(digest);
  }
  expect((await team.ledger()).entries.map(({ digest }) => digest)).toEqual(chain.toReversed());
  expect((await team.check()).approval?.digest).toBe(chain.at(-1));
});
