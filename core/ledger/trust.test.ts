import { readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sha256 } from "../json/digest.ts";
import { opensshAccepts } from "../keys/testing/openssh.ts";
import { inputError, sandboxEachTest } from "../keys/testing/sandbox.ts";
import { ana, ben, stranger, Team } from "./testing/team.ts";
import { loadTrust, mayApprove, trustKey } from "./trust.ts";

sandboxEachTest();

async function approves(team: Team, { principal, publicKey } = ana): Promise<boolean> {
  return mayApprove(await loadTrust(team.workspace), principal, publicKey);
}

describe("allowed_signers", () => {
  test.each([
    ["ana@example.com", true],
    ["ben@example.com", false],
    ["Ana@example.com", false],
    ["ben@example.com,ana@example.com", true],
    ['"ben@example.com,ana@example.com"', true],
    ["*@example.com", true],
    ["an?@example.com", true],
    ["a.?@example.com", false],
    ["*@example.com,!ana@*", false],
    ["!ben@example.com", false],
    ["# ana@example.com", false],
    ['  ana@example.com\tnamespaces="git,countersign"', true],
    ['ana@example.com NAMESPACES="counter*"', true],
    ['ana@example.com namespaces="git"', false],
    ['ana@example.com namespaces=""', false],
    ['ana@example.com namespaces="*,!countersign"', false],
    ["ana@example.com cert-authority", false],
    ['ana@example.com valid-after="20200101",valid-before="209901011200Z"', true],
    ['ana@example.com valid-after="20990101"', false],
    ['ana@example.com namespaces="countersign",valid-before="20200101120000"', false],
  ])("reads `%s` as ssh-keygen does", async (start, expected) => {
    const line = `${start} ${ana.publicKey} Ana's "laptop`;
    const message = Buffer.from("{}");
    expect(opensshAccepts(line, ana.principal, message, await ana.sign(message))).toBe(expected);
    expect(await approves(new Team().write("allowed_signers", line))).toBe(expected);
  });

  test("a key is valid at both of its dates, and not a moment outside them", async () => {
    const line = `${ana.principal} valid-after="20300101Z",valid-before="20300102Z" ${ana.publicKey}`;
    const { workspace } = new Team().write("allowed_signers", line);
    const [from, to] = [Date.UTC(2030, 0, 1), Date.UTC(2030, 0, 2)];
    const isValid = async (time) =>
      mayApprove(await loadTrust(workspace, undefined, new Date(time)), ana.principal, ana.publicKey);
    expect(await Promise.all([from - 1, from, to, to + 1000].map(isValid))).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });

  test("a byte-order mark, CRLF and blank lines change nothing", async () => {
    const text = `\ufeff${ana.principal} ${ana.publicKey}\r\n\r\n# Ben\r\n${ben.principal} ${ben.publicKey}\r\n`;
    const team = new Team().write("allowed_signers", text);
    expect([await approves(team), await approves(team, ben)]).toEqual([true, true]);
  });

  test("a key counts only under its own name, and no file trusts nobody", async () => {
    expect(await approves(new Team().trustOnly(ana, ben), { ...ben, principal: ana.principal })).toBe(false);
    expect(await approves(new Team())).toBe(false);
  });

  test.each([
    [ana.publicKey, "expected a name"],
    [`ana ${ana.publicKey.slice(0, -4)}`, "expected a name"],
    [`ana valid-befor="20200101" ${ana.publicKey}`, "unknown option"],
    [`ana namespaces=git ${ana.publicKey}`, "unknown option"],
    [`ana valid-before="20201301" ${ana.publicKey}`, 'valid-before="20201301" is not a time'],
    [`ana namespaces="git",namespaces="*" ${ana.publicKey}`, 'namespaces="*" repeats'],
  ])("a bad line is an error (%#)", async (line, cause) => {
    const team = new Team().write("allowed_signers", `# Team\n${line}\n`);
    await expect(approves(team)).rejects.toEqual(inputError(`allowed_signers, line 2: ${cause}`));
  });
});

describe("roles", () => {
  const withRoles = (team: Team, roles: string): Team =>
    team.write("policy.yaml", `version: 1\nroles: {${roles}}`);

  test("an approver list leaves out everyone else, even when empty", async () => {
    const team = withRoles(
      new Team().trustOnly(ana, ben),
      "approver: [ana@example.com, stranger@example.com]",
    );
    expect(await Promise.all([ana, ben, stranger].map((who) => approves(team, who)))).toEqual([
      true,
      false,
      false,
    ]);
    expect(await approves(withRoles(team, "approver: []"))).toBe(false);
  });

  test.each([
    `ana@example.com KEY\nci@example.com KEY`,
    `ana@example.com,CI@example.com KEY`,
    `ana@example.com KEY\nci@example.com valid-before="20200101" KEY`,
    `*@example.com KEY`,
  ])("an automation key is not a person under a second name: %j", async (lines) => {
    const team = new Team().write("allowed_signers", lines.replaceAll("KEY", ana.publicKey));
    expect(await approves(team)).toBe(true);
    expect(await approves(withRoles(team, "approver: [ana@example.com], automation: [ci@example.com]"))).toBe(
      false,
    );
  });
});

describe("the policy", () => {
  const digest = async (text: string): Promise<string> =>
    (await loadTrust(new Team().write("policy.yaml", text).workspace)).policyDigest;

  test("has one digest for the defaults, however they are written", async () => {
    const defaults = sha256('{"version":1}');
    expect((await loadTrust(new Team().workspace)).policyDigest).toBe(defaults);
    expect(await digest("# Ours\r\nversion: 1\r\nroles: {automation: []}\r\n")).toBe(defaults);
    expect(await digest("version: 1\nroles: {approver: []}")).not.toBe(defaults);
  });

  test("has a digest of content, not of order", async () => {
    expect(await digest("roles: {approver: [b, a, b]}\nversion: 1")).toBe(
      sha256('{"roles":{"approver":["a","b"]},"version":1}'),
    );
  });

  test.each([
    ["version: 1\nroles:\n  approvers: [a]", 'policy.yaml, line 3: unknown key "approvers"'],
    ["version: 2", "policy.yaml, line 1"],
    ['version: 1\nroles: {automation: ["*@example.com"]}', "cannot name a signer"],
    ["", "policy.yaml: the file is empty"],
  ])("refuses %j", async (text, cause) => {
    await expect(digest(text)).rejects.toEqual(inputError(cause));
  });

  test("is not the default one when it is a link to nowhere", async () => {
    const team = new Team();
    symlinkSync("gone.yaml", team.path("policy.yaml"));
    await expect(loadTrust(team.workspace)).rejects.toEqual(inputError("policy.yaml: no such file"));
  });
});

describe("trustKey", () => {
  test("appends one line, once, without the key's comment", () => {
    const team = new Team().write("allowed_signers", "# No newline");
    expect(trustKey(team.workspace, ana.principal, `${ana.publicKey} laptop\n* ${ben.publicKey}`)).toBe(true);
    expect(trustKey(team.workspace, ana.principal, ana.publicKey)).toBe(false);
    expect(readFileSync(team.path("allowed_signers"), "utf8")).toBe(
      `# No newline\nana@example.com namespaces="countersign" ${ana.publicKey}\n`,
    );
  });

  test("does not revive an expired key", async () => {
    const team = new Team().write(
      "allowed_signers",
      `${ana.principal} valid-before="20200101" ${ana.publicKey}`,
    );
    trustKey(team.workspace, ana.principal, ana.publicKey);
    expect(await approves(team)).toBe(false);
  });

  test.each(["", "*", "a?", "!a", "#a", "-a", "a,b", "a b", "a\n", '"a"'])("refuses the name %j", (name) => {
    expect(() => trustKey(new Team().workspace, name, ana.publicKey)).toThrow(
      inputError("cannot name a signer"),
    );
  });

  test("refuses what is not a public key", () => {
    expect(() => trustKey(new Team().workspace, "a", "ssh-ed25519 AAAA")).toThrow(
      inputError("not an SSH public key"),
    );
  });
});
