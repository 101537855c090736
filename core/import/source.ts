import { setImmediate } from "node:timers/promises";
import { InputError, isInputError } from "../errors.ts";
import { isUnreadable, type Run } from "../runs/run.ts";
import { Assembly } from "./assembly.ts";
import type { Block, RunBlock } from "./blocks.ts";
import { filesOf, firstBytes, type Source, type SourceFile } from "./bytes/files.ts";
import { digestOfBytes, SAMPLE_BYTES } from "./bytes/piece.ts";
import { type Outcome, readFile } from "./file.ts";
import { readToolDefinitions } from "./tool-definitions.ts";

export { type Block, runsOf } from "./blocks.ts";
export type { Source } from "./bytes/files.ts";

const BLOCK_SIZE = 1 << 20;

/** Streams a source's runs. To cancel, stop iterating. Throws an `InputError` where it has no runs to give. */
export async function* readBlocks(source: Source): AsyncGenerator<Block> {
  const files = await filesOf(source);
  const assembly = new Assembly();
  const tally = new Tally();
  try {
    const blocks = blocksOf(files, assembly, tally);
    yield* files.length > 1 ? joined(blocks) : blocks;
    yield* assembledBlocks(assembly, tally);
  } finally {
    assembly.spool.close();
  }
  if (tally.hasRuns) return;
  const cause = tally.format
    ? `it is ${tally.format}, but holds no agent's model or tool calls`
    : "it holds no traces";
  throw new InputError(tally.firstProblem ?? `${source.name ?? source.path}: ${cause}`);
}

async function* blocksOf(files: SourceFile[], assembly: Assembly, tally: Tally): AsyncGenerator<Block> {
  for (const file of files) yield* fileBlocks(file, assembly, tally);
}

/** Small files give small blocks, and each block costs its reader a task or a transaction. */
async function* joined(blocks: AsyncIterable<Block>): AsyncGenerator<Block> {
  let held: RunBlock | undefined;
  let [given, length] = [0, 0];
  for await (const block of blocks) {
    if ("runs" in block) {
      held = { ...block, runs: held?.runs.concat(block.runs) ?? block.runs };
      // A small file may be zipped, and hold much.
      for (const run of block.runs) length += isUnreadable(run) ? 0 : lengthOf(run);
      if (Math.max(length, block.bytesRead - given) < BLOCK_SIZE) continue;
    }
    if (held) yield held;
    if ("lines" in block) yield block;
    [held, given, length] = [undefined, block.bytesRead, 0];
  }
  if (held) yield held;
}

function lengthOf({ messages, calls }: Run): number {
  const said = messages.reduce((sum, { content }) => sum + content.length, 0);
  return calls.reduce((sum, { args = "", result = "" }) => sum + args.length + result.length, said);
}

async function* fileBlocks(file: SourceFile, assembly: Assembly, tally: Tally): AsyncGenerator<Block> {
  let position = 0;
  let spooled = assembly.spool.size;
  const advance = (to: number) => {
    tally.advance(Math.max(0, to - position), assembly.spool.size > spooled);
    position = Math.max(position, to);
    spooled = assembly.spool.size;
  };
  try {
    for await (const batch of readFile(file, assembly)) {
      advance(Math.min(batch.bytesRead, file.size));
      if ("outcomes" in batch) yield tally.block(batch.outcomes);
      else yield { ...batch, file: file.name, ...tally.lines(batch.format) };
    }
  } catch (error) {
    if (!isInputError(error)) throw error;
    const isToolList = await readToolDefinitions(file.path);
    if (!file.inFolder)
      throw isToolList ? new InputError(`${file.name}: it lists tool definitions, not runs`) : error;
    const sample = await firstBytes(file.path, SAMPLE_BYTES).catch(() => new Uint8Array());
    if (!isToolList) yield tally.block([{ problem: error.message, digest: digestOfBytes(sample) }]);
  }
  advance(file.size);
}

async function* assembledBlocks(assembly: Assembly, tally: Tally): AsyncGenerator<Block> {
  let outcomes: Outcome[] = [];
  let done = 0;
  let reported = 0;
  for (const { outcome, size } of assembly.runs()) {
    if (outcome) outcomes.push(outcome);
    done += size;
    if (done - reported < BLOCK_SIZE) continue;
    reported = done;
    yield tally.block(outcomes, done / assembly.spool.size);
    outcomes = [];
    // Nothing here waits for the disk, so other work on this thread needs to be let in.
    await setImmediate();
  }
  yield tally.block(outcomes, 1);
}

/** What has been found so far, and how far along the source is. */
class Tally {
  hasRuns = false;
  firstProblem: string | undefined;
  readonly #formats = new Set<string>();
  readonly #containers = new Set<string>();
  #read = 0;
  /** Bytes that went to the spool count half when they are read, and half when their runs are assembled. */
  #deferred = 0;

  get format(): string {
    const all = [...(this.#formats.size > 0 ? this.#formats : this.#containers)];
    return all.filter((name) => !all.some((other) => other.startsWith(`${name}, `))).join("; ");
  }

  advance(bytes: number, wereSpooled: boolean): void {
    this.#read += bytes;
    if (wereSpooled) this.#deferred += bytes / 2;
  }

  lines(format: string): Pick<Block, "format" | "bytesRead"> {
    this.hasRuns = true;
    this.#formats.add(format);
    return this.#progress(0);
  }

  block(outcomes: Outcome[], assembled = 0): RunBlock {
    const runs: RunBlock["runs"] = [];
    for (const outcome of outcomes) {
      if (isUnreadable(outcome)) {
        this.firstProblem ??= outcome.problem;
        runs.push(outcome);
      } else if ("run" in outcome) {
        this.hasRuns = true;
        this.#formats.add(outcome.format);
        runs.push(outcome.run);
      } else this.#containers.add(outcome.format);
    }
    return { runs, ...this.#progress(assembled) };
  }

  #progress(assembled: number): Pick<Block, "format" | "bytesRead"> {
    return { format: this.format, bytesRead: Math.floor(this.#read - this.#deferred * (1 - assembled)) };
  }
}
