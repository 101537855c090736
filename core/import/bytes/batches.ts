import { InputError } from "../../errors.ts";
import type { Json } from "../../json/exact.ts";
import { DocumentSplitter } from "./documents.ts";
import { Input } from "./input.ts";
import { layoutOf } from "./layout.ts";
import { LineSplitter, linesIn } from "./lines.ts";
import { type Piece, recordIn, type Splitter } from "./piece.ts";

export type Batch = { bytesRead: number } & (
  | { pieces: Iterable<Piece> }
  /** Whole lines that each hold their own runs, and so need not be read in order. */
  | { lines: Uint8Array<ArrayBuffer>; firstLine: number; format: string }
);

/** Names the format of a record that holds whole runs, or gives false for one that is a fragment of a run. */
export type Probe = (record: Json) => string | false | undefined;

/** Reads a file of any layout, a chunk at a time. */
export async function* batchesOf(path: string, probe: Probe): AsyncGenerator<Batch> {
  await using input = new Input(path);
  const layout = await layoutOf(input);
  if (layout.kind === "empty") throw new InputError(input.damage ?? "the file is empty");
  if (layout.kind === "zip") return yield* (await import("./eval-archive.ts")).samplesIn(path);
  if (layout.kind === "record") yield { pieces: [layout.piece], bytesRead: input.bytesRead };
  else if (layout.kind === "lines") yield* lineBatches(input, formatOfLines(layout.sample, probe));
  else if (layout.kind === "documents") yield* split(input, new DocumentSplitter());
  else yield* split(input, new (await import("./protobuf.ts")).ProtobufSplitter());
  const { damage, bytesRead } = input;
  if (damage)
    yield { bytesRead, pieces: [{ bytes: Buffer.from(damage), place: "at its end", fault: damage }] };
}

async function* split(
  input: Input,
  splitter: Splitter,
): AsyncGenerator<{ pieces: Piece[]; bytesRead: number }> {
  for await (const chunk of input) yield { pieces: splitter.push(chunk), bytesRead: input.bytesRead };
  yield { pieces: splitter.end(), bytesRead: input.bytesRead };
}

async function* lineBatches(input: Input, format: string | undefined): AsyncGenerator<Batch> {
  for await (const { pieces, bytesRead } of split(input, new LineSplitter())) {
    if (pieces.length === 0) yield { pieces, bytesRead };
    for (const piece of pieces) {
      const firstLine = Number(piece.place);
      if (piece.fault) yield { pieces: [piece], bytesRead };
      else if (!format) yield { pieces: linesIn(piece.bytes, firstLine), bytesRead };
      else yield { lines: piece.bytes as Uint8Array<ArrayBuffer>, firstLine, format, bytesRead };
    }
  }
}

/** The first line that is understood speaks for the file. */
function formatOfLines(sample: Uint8Array, probe: Probe): string | undefined {
  for (const line of linesIn(sample, 1).take(100)) {
    try {
      const format = probe(recordIn(line));
      if (format !== undefined) return format || undefined;
    } catch {
      // The line is reported when its turn comes.
    }
  }
  return undefined;
}
