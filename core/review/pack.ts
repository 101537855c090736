import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type * as z from "zod";
import { SIDES, type SideName } from "../compare/result.ts";
import { fileError, InputError, isInputError } from "../errors.ts";
import { readLines } from "../import/bytes/read-lines.ts";
import type { Source } from "../import/source.ts";
import { isObject, type Json, parseJson } from "../json/exact.ts";
import { MAX_RUN_BYTES } from "../limits.ts";
import type { Run, Unreadable } from "../runs/run.ts";
import {
  type Comparison,
  type ComparisonRequest,
  type ComparisonSummary,
  loadComparison,
} from "../store/comparisons.ts";
import { WRAPPING } from "../store/packed-run.ts";
import { loadLabelled, loadSide, type OnProgress, SideWriter, sideRuns } from "../store/sides.ts";
import type { Store } from "../store/store.ts";
import { compareSides } from "./compare-sides.ts";
import { adoptDecisions, type ItemDecision, listDecisions } from "./decisions.ts";
import { entrySchema, headerSchema, PACK_FORMAT, PACK_VERSION } from "./pack-format.ts";

const BATCH_CHARACTERS = 1024 * 1024;

/** Writes a comparison's runs, semantics and decisions as one file. It appears only when it is whole. */
export async function writePack(
  store: Store,
  comparison: Comparison,
  path: string,
  onProgress?: OnProgress,
): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    const file = createWriteStream(temporary, { mode: 0o600, flush: true });
    await pipeline(withDigest(packLines(store, comparison, onProgress)), createGzip({ level: 3 }), file);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw (error as NodeJS.ErrnoException).syscall ? fileError(path, error) : error;
  }
}

function* packLines(store: Store, comparison: Comparison, onProgress?: OnProgress): Generator<unknown> {
  const { summary, recipe } = comparison;
  const [baseline, candidate] = SIDES.map((side) => {
    const { digest, name, format, runs } = summary[side];
    return { digest, name, format, runs };
  });
  yield { format: PACK_FORMAT, version: PACK_VERSION, baseline, candidate, recipe };
  let written = 0;
  for (const name of SIDES) {
    const side = loadSide(store, summary[name].digest);
    for (const entry of sideRuns(store, side)) {
      onProgress?.(written++ / (summary.baseline.runs + summary.candidate.runs));
      yield { side: name, run: loadLabelled(store, entry) };
    }
    for (const unreadable of side.unreadable) yield { side: name, unreadable };
  }
  for (const decision of listDecisions(store, comparison)) yield { decision };
}

function* withDigest(records: Iterable<unknown>): Generator<string> {
  const hash = createHash("sha256");
  for (const record of records) {
    const line = `${JSON.stringify(record)}\n`;
    hash.update(line);
    yield line;
  }
  yield `${JSON.stringify({ sha256: hash.digest("hex") })}\n`;
}

/** Loads a pack for review, with its decisions wherever none has been made here. */
export async function openPack(
  store: Store,
  source: Source,
  now: Date,
  onProgress?: OnProgress,
): Promise<ComparisonSummary> {
  const { request, decisions } = await readPack(store, source, (done) => onProgress?.(done * 0.7));
  const summary = await compareSides(store, request, now, (done) => onProgress?.(0.7 + done * 0.3));
  adoptDecisions(store, loadComparison(store, summary.id), decisions);
  return summary;
}

export interface Unpacked {
  request: ComparisonRequest;
  decisions: ItemDecision[];
}

/** Imports a pack's runs. It carries no result: whoever opens it compares them again. */
export async function readPack(
  store: Store,
  { path, name = path }: Source,
  onProgress?: OnProgress,
): Promise<Unpacked> {
  using baseline = new SideWriter(store);
  using candidate = new SideWriter(store);
  const writers = { baseline, candidate };
  const batches: Record<SideName, (Run | Unreadable)[]> = { baseline: [], candidate: [] };
  const decisions: ItemDecision[] = [];
  let header: z.infer<typeof headerSchema> | undefined;
  let held = 0;
  const flush = (): void => {
    for (const side of SIDES) writers[side].add(batches[side].splice(0));
    held = 0;
  };

  for await (const { record, length } of verifiedRecords(path, name)) {
    if (!header) {
      header = readHeader(record, name);
      continue;
    }
    const entry = entrySchema.safeParse(record).data;
    if (!entry) throw damaged(name, "it holds a line that is no run or decision");
    if ("decision" in entry) decisions.push(entry.decision);
    else batches[entry.side].push("run" in entry ? (entry.run as Run) : entry.unreadable);
    held += length;
    if (held < BATCH_CHARACTERS) continue;
    flush();
    onProgress?.((baseline.runs + candidate.runs) / (header.baseline.runs + header.candidate.runs));
  }
  flush();
  if (!header) throw notAPack(name);
  for (const side of SIDES) {
    if (writers[side].digest !== header[side].digest)
      throw damaged(name, `its ${side} runs do not match their digest`);
  }
  for (const side of SIDES) writers[side].publish(header[side].name, header[side].format);
  return { request: { ...header.recipe, baseline: header.baseline, candidate: header.candidate }, decisions };
}

function readHeader(record: Json, name: string): z.infer<typeof headerSchema> {
  if (!isObject(record) || record.format !== PACK_FORMAT) throw notAPack(name);
  if (record.version !== PACK_VERSION)
    throw new InputError(`${name}: made by a newer Countersign. Upgrade to open it`);
  const { data } = headerSchema.safeParse(record);
  if (!data) throw damaged(name, "its header is not valid");
  return data;
}

/** Escaping can make a run several times as long as it was in its file. */
const MAX_LINE_BYTES = 4 * MAX_RUN_BYTES;

/** Every line but the last, which must be the digest of the others. */
async function* verifiedRecords(
  path: string,
  name: string,
): AsyncGenerator<{ record: Json; length: number }> {
  const hash = createHash("sha256");
  const utf8 = new TextDecoder();
  let [isVerified, lines] = [false, 0];
  try {
    for await (const { bytes } of readLines(path, MAX_LINE_BYTES)) {
      const line = utf8.decode(bytes);
      const record = parseJson(line, WRAPPING);
      const claimed = isObject(record) ? record.sha256 : undefined;
      isVerified = claimed !== undefined && claimed === hash.copy().digest("hex");
      hash.update(`${line}\n`);
      lines++;
      if (claimed === undefined) yield { record, length: line.length };
    }
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (syscall || isInputError(error)) throw fileError(name, error);
    throw lines === 0 && error instanceof SyntaxError ? notAPack(name) : damaged(name, message);
  }
  if (!isVerified) throw damaged(name, "its content does not match its digest");
}

function notAPack(name: string): InputError {
  return new InputError(`${name}: not a Countersign pack. Make one with "countersign pack"`);
}

function damaged(name: string, cause: string): InputError {
  return new InputError(`${name}: the pack is damaged or was edited (${cause})`);
}
