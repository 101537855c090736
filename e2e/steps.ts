import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { writeDemoFiles } from "../fixtures/demo/files.ts";
import type { Sides } from "../fixtures/demo/scenarios.ts";

const PASSPHRASE = "correct horse battery";

/** Drops files on the window, as from a file manager. */
export async function drop(page: Page, ...paths: string[]): Promise<void> {
  const files = paths.map((path) => ({ name: basename(path), bytes: readFileSync(path).toString("base64") }));
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of files)
      transfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
    return transfer;
  }, files);
  await page.getByRole("heading", { level: 1 }).dispatchEvent("drop", { dataTransfer });
}

/** Drops both sides and their semantics, compares them, and waits for the overview. */
export async function compare(page: Page, folder: string, sides?: Sides): Promise<void> {
  await drop(page, ...Object.values(writeDemoFiles(join(folder, "traces"), sides)));
  await expect(page.getByRole("region", { name: "Pairing" })).toBeVisible();
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  await expect(page.getByRole("region", { name: "What this verdict covers" })).toBeVisible();
}

/** From an open signing dialog, makes a key for the first time. */
export async function makeKey(page: Page, email: string): Promise<void> {
  await page.getByRole("button", { name: /Set up a key|Add another key/ }).press("Enter");
  await page.getByLabel("Your email address").fill(email);
  await page.getByLabel("New passphrase").fill(PASSPHRASE);
  await page.getByLabel("The passphrase again").fill(PASSPHRASE);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Set up a key" })).toBeHidden();
}

/** Presses a button that asks for a file, and gives it one. */
export async function choose(within: Page | Locator, button: string, path: string): Promise<void> {
  const pressed = within.getByRole("button", { name: button });
  const chooser = pressed.page().waitForEvent("filechooser");
  await pressed.click();
  await (await chooser).setFiles(path);
}

export async function openDemo(page: Page): Promise<void> {
  await page.getByRole("link", { name: "Open the demo" }).click();
  await expect(page.getByRole("region", { name: "What this verdict covers" })).toBeVisible({
    timeout: 30_000,
  });
}
