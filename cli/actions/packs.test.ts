import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refundRetry } from "../../fixtures/demo/scenarios.ts";
import { project, TOOLS } from "../testing/project.ts";

const SAME = ["baseline.jsonl", "baseline.jsonl"];
const PACK = ".countersign/packs/shop.yaml";
const packText = (limit) =>
  `name: shop\nversion: 1\nrules:\n  - { id: large, tool: create_refund, when: args.amount_cents > ${limit}, decision: approval_required }\n`;

test("a pack holds a comparison that would pass, whether it is saved or not", () => {
  const { json, write } = project(refundRetry());
  write("shop.yaml", `\ufeff${packText(1).replaceAll("\n", "\r\n")}`);
  expect(json(["compare", ...SAME, ...TOOLS]).code).toBe(0);
  const quick = json(["compare", ...SAME, ...TOOLS, "--pack", "shop.yaml"]);
  expect(quick.code).toBe(1);
  expect(quick.cases[0].findings[0]).toMatchObject({
    kind: "violation",
    rule: "shop/large",
    decision: "approval_required",
    candidateCall: 2,
    baselineToo: true,
  });
  write(PACK, packText(1));
  expect(json(["compare", ...SAME, ...TOOLS, "--save"]).cases).toEqual(quick.cases);
});

test("check takes packs from the trusted ref, and an approval covers them", () => {
  const { json, write, git, sshKey, dir } = project(refundRetry());
  const commit = () => [git("add", "--all"), git("commit", "--message", "Change")];
  const check = (...evidence) => json(["check", ...evidence, "--trusted-ref", "main"]);
  git("init", "--initial-branch", "main");
  write(PACK, packText(1));
  const { id } = json(["compare", ...SAME, ...TOOLS, "--save"]);
  json(["key", "add", "reviewer@example.com", sshKey("reviewer")]);
  commit();

  rmSync(join(dir, PACK));
  json(["pack", ...SAME, "--out", "lax.pack"]);
  expect(check("lax.pack")).toMatchObject({ code: 1, verdict: "hold", id });

  json(["decide", id, "--all", "--as", "intended", "--reason", "Agreed"]);
  json(["approve", id, "--reason", "Agreed"]);
  expect(check(...SAME).code).toBe(0);
  write(PACK, packText(2));
  commit();
  expect(check(...SAME)).toMatchObject({
    code: 1,
    reason: expect.stringContaining("the policy packs changed"),
  });
});

test("a mistyped workspace is not one with no packs", () => {
  const { json } = project(refundRetry());
  for (const command of [["compare", ...SAME, ...TOOLS], ["list"], ["prune"]])
    expect(json([...command, "--workspace", "typo"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no such workspace"),
    });
  expect(json(["compare", ...SAME, ...TOOLS, "--save", "--workspace", "new"]).code).toBe(0);
});

test("a run that stops short has not kept to the packs", () => {
  const { json, write } = project(refundRetry());
  write(PACK, packText(1));
  write(
    "short.jsonl",
    JSON.stringify({ status: "truncated", messages: [{ role: "user", content: "Refund it" }] }),
  );
  expect(json(["policy", "check", "short.jsonl"])).toMatchObject({ code: 3, counts: { unverifiable: 1 } });
});

test("a rule sees an input's keys in one order, whether its run is streamed, imported or read back", () => {
  const { json, write } = project(refundRetry());
  const [run] = refundRetry().baseline;
  write("baseline.jsonl", JSON.stringify({ ...run, input: { z: 1, a: 2 } }));
  write(
    PACK,
    `name: shop\nversion: 1\nrules:\n  - { id: first, when: 'input.map(k, k)[0] == "a"', decision: deny }\n`,
  );
  const packed = json(["pack", ...SAME, ...TOOLS, "--out", "evidence.pack"]);
  const verdicts = [json(["compare", ...SAME, ...TOOLS]), packed, json(["check", "evidence.pack"])];
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["hold", "hold", "hold"]);
});
