import {
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { InputError } from "../../errors.ts";
import { sha256 } from "../../json/digest.ts";
import { git } from "../../ledger/git.ts";
import { isAlive } from "../../workspace/is-alive.ts";
import { type FrozenProgram, readInput } from "./freeze.ts";

export interface Worktree extends AsyncDisposable {
  dir: string;
}

const PREFIX = "countersign-worktree-";

/** A fresh checkout, outside the repository's own folder. */
export async function addWorktree(repository: string, commit: string): Promise<Worktree> {
  const dir = mkdtempSync(join(realpathSync(tmpdir()), `${PREFIX}${process.pid}-`));
  const worktree = { dir, [Symbol.asyncDispose]: () => removeWorktree(repository, dir) };
  try {
    // A hook is a command that nobody confirmed.
    await git(repository, "-c", "core.hooksPath=/dev/null", "worktree", "add", "--detach", dir, commit);
    // Python would trust bytecode that was committed beside newer source.
    for (const cache of globSync("**/__pycache__", { cwd: dir }))
      rmSync(inside(dir, cache), { recursive: true });
  } catch (error) {
    await worktree[Symbol.asyncDispose]();
    throw error;
  }
  return worktree;
}

/** Adds what Git does not hold. Returns the real paths of the dependencies. */
export function furnish({ dir }: Worktree, { repository, files, dependencies }: FrozenProgram): string[] {
  const vacate = (path: string): string => {
    const place = inside(dir, path);
    rmSync(place, { recursive: true, force: true });
    return place;
  };
  for (const [path, digest] of Object.entries(files)) {
    const bytes = readInput(repository, path);
    if (sha256(bytes) !== digest) throw new InputError(`${path}: changed since the candidate was pinned`);
    writeFileSync(vacate(path), bytes);
  }
  return dependencies.map((path) => {
    const installed = join(repository, path);
    if (!existsSync(installed)) throw new InputError(`${installed}: this dependency is not installed`);
    symlinkSync(realpathSync(installed), vacate(path), "junction");
    return realpathSync(installed);
  });
}

/** Makes the path's folder, and refuses one that a link leads out of the worktree. */
function inside(dir: string, path: string): string {
  const place = join(dir, path);
  let existing = dirname(place);
  while (!existsSync(existing)) existing = dirname(existing);
  if (!(realpathSync(existing) + sep).startsWith(dir + sep))
    throw new InputError(`${path}: a link leads it out of the repository`);
  mkdirSync(dirname(place), { recursive: true });
  return place;
}

/** What a killed process left behind. */
export async function removeAbandonedWorktrees(repository: string): Promise<void> {
  const { stdout } = await git(repository, "worktree", "list", "--porcelain");
  for (const [, dir = "", pid] of stdout
    .toString()
    .matchAll(new RegExp(`^worktree (.*/${PREFIX}(\\d+)-\\w+)$`, "gm")))
    if (!isAlive(Number(pid))) await removeWorktree(repository, dir);
}

async function removeWorktree(repository: string, dir: string): Promise<void> {
  rmSync(dir, { recursive: true, force: true });
  // It fails only where the checkout never got as far as being listed.
  await git(repository, "worktree", "remove", "--force", "--force", dir).catch(() => {});
}
