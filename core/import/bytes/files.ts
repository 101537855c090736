import { type Stats, statSync } from "node:fs";
import { open, readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileError, InputError } from "../../errors.ts";

/** Where one side's runs are: a file, or a folder of them. */
export interface Source {
  path: string;
  /** What messages call it. Default: the path. */
  name?: string;
}

export interface SourceFile {
  path: string;
  name: string;
  size: number;
  inFolder: boolean;
}

const TRACE_LIKE = /\.(?:json|jsonl|ndjson|traj|eval|otlp|pb|binpb|proto(?:buf)?|bin|gz|zip|zst|parquet)$/i;
/** What producers keep beside their logs: indexes, and tool results too long for the log itself. */
const SIDE_FILE = /^(?:agent-.*\.meta\.json|sessions-index\.json|eval-set\.json|tool-results)$/;

/** Inspect's index has a name that a person might give to their runs. Its keys are the names of logs. */
const INSPECT_INDEX = /^\s*\{\s*(?:\}|"[^"]+\.(?:eval|json)"\s*:)/;
const JSON_START = /^\s*(?:\{\s*"|\[\s*[[{])/;

/** A source's files, in an order that is the same on every machine. */
export async function filesOf({ path, name = path }: Source): Promise<SourceFile[]> {
  try {
    const found = await stat(path);
    if (!found.isDirectory()) return [{ path, name, size: found.size, inFolder: false }];
    return await Array.fromAsync(walk(path, name, new Set()));
  } catch (error) {
    throw fileError((error as { path?: string }).path?.replace(path, () => name) ?? name, error);
  }
}

/** On disk. For one source, that is what `bytesRead` comes to in its last block. */
export async function sizeOf(...sources: Source[]): Promise<number> {
  let size = 0;
  for (const source of sources) for (const file of await filesOf(source)) size += file.size;
  return size;
}

async function* walk(folder: string, folderName: string, visited: Set<string>): AsyncGenerator<SourceFile> {
  const real = await realpath(folder);
  if (visited.has(real)) return;
  visited.add(real);
  for (const entry of (await readdir(folder)).sort()) {
    if (entry.startsWith(".") || entry === "__MACOSX" || SIDE_FILE.test(entry)) continue;
    const [path, name] = [join(folder, entry), join(folderName, entry)];
    // A dangling link stays in the list, to be reported when it is opened.
    const found = tryStat(path);
    if (found?.isFile() && entry === "logs.json" && (await beginsWith(path, INSPECT_INDEX))) continue;
    if (found?.isDirectory()) yield* walk(path, name, visited);
    else if (TRACE_LIKE.test(entry) || (found?.isFile() && (await beginsWith(path, JSON_START)))) {
      yield { path, name, size: found?.size ?? 0, inFolder: true };
    }
  }
}

/** It does not wait, since a folder may hold a file for each of many thousands of runs. */
function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

async function beginsWith(path: string, start: RegExp): Promise<boolean> {
  return start.test(new TextDecoder().decode(await firstBytes(path, 256)));
}

export async function firstBytes(path: string, count: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(count));
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** A pipe gives its content once, and a second reading would find nothing or wait for ever. */
export async function requireRereadable({ path, name = path }: Source): Promise<void> {
  const found = tryStat(path);
  if (found && !found.isFile() && !found.isDirectory())
    throw new InputError(`${name}: this is read twice, so it cannot be a pipe. Save it to a file first`);
}
