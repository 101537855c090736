import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeDemoFiles } from "../fixtures/demo/files.ts";
import { modelMigration } from "../fixtures/demo/scenarios.ts";
import { call, jsonLines, nativeRun, say, user } from "../fixtures/script.ts";
import { expect, test } from "./app.ts";
import { expectAccessible } from "./looks.ts";
import { compare, drop } from "./steps.ts";

test("keys, search, filters and addresses in the case list", async ({ page, scratch }) => {
  await compare(page, scratch);
  await page.keyboard.press("3");
  const heading = page.getByRole("heading", { level: 1 });
  const lines = page.getByRole("region", { name: "Cases" }).getByRole("link");
  await expect(heading).toHaveText("refund-1842");
  await expect(lines.nth(20)).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("j");
  await expect(heading).toHaveText("refund-1849");
  await page.reload();
  await expect(heading).toHaveText("refund-1849");
  await page.keyboard.press("k");
  await expect(heading).toHaveText("refund-1842");

  await page.keyboard.press("/");
  await page.keyboard.type("SHIP_REPL");
  await expect(lines).toHaveCount(2);
  await page.keyboard.press("Enter");
  await lines.last().click();
  await expect(page.getByRole("region", { name: "Finding", exact: true })).toContainText("out of order");
  await page.goBack();
  await expect(page.getByRole("region", { name: "Finding", exact: true })).toContainText(
    "Repeats ship_replacement",
  );
  await page.getByLabel("Search the cases").fill("nothing has this");
  await page.getByRole("link", { name: "Show all cases" }).click();

  // A decided case leaves this list, and the next key press must not skip the one that took its place.
  await page.getByLabel("Undecided").check();
  await lines.first().click();
  await page.keyboard.press("r");
  await expect(page.getByText("14 cases")).toBeVisible();
  await page.keyboard.press("j");
  await expect(heading).toHaveText("refund-1849");
  await page.keyboard.press("u");
  await expect(heading).toHaveText("refund-1842");
  await expect(page.getByText("0 of 15 decided")).toBeVisible();

  await page.keyboard.press("?");
  await expect(page.getByRole("row", { name: "Next finding n" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("go to comp");
  await expect(page.getByRole("menuitem")).toHaveCount(1);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(heading).toHaveText("Comparisons");
  await expectAccessible(page);
});

test("a facet is decided with an exception, undone, and offered again after a re-run", async ({
  page,
  scratch,
}) => {
  await compare(page, scratch);
  await page
    .getByRole("row", { name: /Changed write create_refund/ })
    .getByRole("link")
    .click();
  await expect(page.getByRole("row", { name: /amount_cents/ })).toContainText("6895");
  await page.getByRole("link", { name: "amount_cents" }).click();
  await expect(page.getByRole("checkbox")).toHaveCount(4);
  await page.getByLabel("Include refund-1849").uncheck();
  await page.getByRole("link", { name: "refund-1849" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("refund-1849");
  await page.keyboard.press("r");
  await expect(page.getByText("1 of 15 decided")).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Include refund-1849")).not.toBeChecked();
  await page.getByRole("button", { name: "Accept…" }).click();
  await page.getByLabel("Reason").fill("Shipping is refunded now");
  await page.keyboard.press("Enter");
  await expect(page.getByText("4 of 15 decided")).toBeVisible();
  await page.getByLabel("Include refund-1849").check();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("1 of 15 decided")).toBeVisible();
  await page.getByRole("button", { name: "Regression" }).click();
  await expect(page.getByText("4 of 15 decided")).toBeVisible();

  const { baseline, candidate } = modelMigration();
  await drop(
    page,
    ...Object.values(
      writeDemoFiles(join(scratch, "again"), { baseline: baseline.slice(1), candidate: candidate.slice(1) }),
    ),
  );
  await expect(page.getByText("38 cases paired by case name")).toBeVisible();
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await page.getByRole("link", { name: "Causes", exact: true }).click();
  await expect(page.getByText("0 of 14 decided")).toBeVisible();
  await expect(page.getByText("4 as “Regression”").first()).toBeVisible();
  await page.getByRole("button", { name: "Decide all the same way" }).click();
  await expect(page.getByText("4 of 14 decided")).toBeVisible();
});

test("editing a tool previews the flips and keeps the file's comments", async ({
  page,
  scratch,
  workspace,
  visit,
}) => {
  await compare(page, scratch);
  const first = page.url();
  await page.getByRole("link", { name: "Review the tools" }).click();
  await page.getByRole("button", { name: "Edit create_refund" }).click();
  await page.getByLabel("Identity").fill("payment_id, idempotency_key, amuont");
  await expect(page.getByText("No call has the path amuont")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Identity").fill("payment_id, idempotency_key");
  await page.getByRole("button", { name: "Confirm", exact: true }).click();
  await expect(page.getByRole("region", { name: "What this would change" })).toContainText(
    "4 verdicts would flip",
  );
  await expectAccessible(page);
  await page.getByRole("region", { name: "What this would change" }).getByRole("link").first().click();
  await expect(page.getByRole("region", { name: "Finding", exact: true })).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "YAML" }).click();
  await expect(page.locator(".view-lines")).toContainText("[payment_id, idempotency_key]");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save and compare again" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("different in 8 of 39");
  expect(readFileSync(join(workspace, ".countersign", "tools.yaml"), "utf8")).toMatch(/^# What each/);

  await visit(first);
  await expect(page.getByText("compared under other tool semantics")).toBeVisible();
  await page.getByRole("button", { name: "Compare again" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("different in 8 of 39");
  await expect(page.getByText("compared under other")).toBeHidden();
});

test("the next finding may be in another trial", async ({ page, scratch }) => {
  const run = (trial, to) =>
    nativeRun([user("Write"), call("send_email", { to }), say("Done")], { case: "a", trial });
  await compare(page, scratch, { baseline: [run(1, "x")], candidate: [run(1, "y"), run(2, "z")] });
  await page.keyboard.press("3");
  await expect(page.getByRole("region", { name: "Write identity" })).toContainText('"y"');
  await page.keyboard.press("r");
  await expect(page.getByRole("button", { name: "Next trial" })).toBeVisible();
  await page.keyboard.press("n");
  await expect(page.getByRole("region", { name: "Write identity" })).toContainText('"z"');
});

test("one file is split, a score decides truth, and the rest is paired by hand", async ({
  page,
  scratch,
}) => {
  const run = (name, model, reward) =>
    nativeRun([user(name), say("Done")], { case: name, model, evals: { reward } });
  const file = join(scratch, "both.jsonl");
  writeFileSync(file, "not a trace");
  await drop(page, file);
  await expect(page.getByRole("alert")).toContainText("both.jsonl");
  writeFileSync(
    file,
    jsonLines([run("a", "m1", 1), run("b", "m1", 0), run("a", "m2", 1), run("renamed", "m2", 1)]),
  );
  await drop(page, file);
  await page.getByRole("button", { name: "Split the baseline's file…" }).click();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Split", exact: true }).click();
  await page.getByLabel("Truth by score").selectOption("reward");
  await expect(page.getByRole("region", { name: "Readiness" })).toContainText("its feedback is negative");
  await page.getByLabel("Partner of b").selectOption("renamed");
  await expect(page.getByRole("region", { name: "Pairing" })).toContainText("1 case paired by hand");
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("cannot settle 1 of 2 cases");
});

test("markup, escapes and bidirectional characters stay visible text", async ({ page, scratch }) => {
  const odd = '<img src="/x" onerror="throw 1">\u001b[31m\u202eevil';
  const side = (to) => [
    nativeRun([user(odd), call("send_email", { to, [odd]: odd }, odd), call(odd, { to }), say(odd)], {
      case: odd,
      model: odd,
      scope: { tenant: odd },
    }),
  ];
  await compare(page, scratch, { baseline: side("a"), candidate: side(odd) });
  const isPlain = async () => {
    await expect(page.getByRole("main")).toContainText("U+202E");
    const text = (await page.locator("body").textContent()) + (await page.title());
    expect(["\u202e", "\u001b"].filter((character) => text.includes(character))).toEqual([]);
    await expect(page.locator("main img, [role=dialog] img")).toHaveCount(0);
  };
  await isPlain();
  for (const key of ["2", "3", "n"]) {
    await page.keyboard.press(key);
    await page.waitForLoadState("networkidle");
    await isPlain();
  }
  await page.keyboard.press("p");
  await page.keyboard.press("d");
  await expect(page.locator(".editor.modified")).toContainText("U+202E");
  await isPlain();
  await page.getByRole("button", { name: "Close" }).click();

  await page.getByRole("button", { name: "Reports and more" }).click();
  const saved = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: /HTML/ }).click();
  const report = readFileSync(await (await saved).path(), "utf8");
  await page.getByRole("link", { name: "Tools", exact: true }).click();
  await isPlain();
  await page.setContent(report);
  await isPlain();
});

test("the demo opens in a workspace of its own, and the last one is a click away", async ({ page }) => {
  await page.getByRole("link", { name: "Open the demo" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("writes something different", {
    timeout: 30_000,
  });
  await page.getByRole("button", { name: "demo", exact: true }).click();
  await page.getByRole("menuitem", { name: /project$/ }).click();
  await expect(page.getByRole("link", { name: "Open the demo" })).toBeVisible();
});
