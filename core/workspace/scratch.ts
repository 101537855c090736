import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { InputError } from "../errors.ts";
import { isAlive } from "./is-alive.ts";
import { PRIVATE, type Workspace } from "./workspace.ts";

/** This process's folder for uploads and downloads. They hold customer data, so they stay in the workspace. */
export class Scratch {
  readonly #dir: string;

  constructor(workspace: Workspace) {
    clearAbandonedScratch(workspace);
    this.#dir = join(scratchRoot(workspace), String(process.pid));
  }

  /** A path inside it, whose folder exists. */
  path(...names: string[]): string {
    const path = join(this.#dir, ...names);
    if (!path.startsWith(this.#dir + sep))
      throw new InputError(`"${names.at(-1)}" is not a usable file name`);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }

  clear(): void {
    rmSync(this.#dir, { recursive: true, force: true });
  }
}

function scratchRoot(workspace: Workspace): string {
  return join(workspace.dir, PRIVATE, "scratch");
}

/** What a killed process left behind. */
export function clearAbandonedScratch(workspace: Workspace): void {
  const root = scratchRoot(workspace);
  for (const pid of existsSync(root) ? readdirSync(root) : []) {
    if (!isAlive(Number(pid))) rmSync(join(root, pid), { recursive: true, force: true });
  }
}
