import { MAX_RUN_BYTES } from "../../limits.ts";
import { Input } from "./input.ts";
import { LineSplitter, linesIn } from "./lines.ts";
import type { Piece } from "./piece.ts";

/** The lines of a file, plain or gzip, that are not blank. `node:readline` would also end one at a U+2028 in its JSON. */
export async function* readLines(path: string, limit = MAX_RUN_BYTES): AsyncGenerator<Piece> {
  await using input = new Input(path);
  const splitter = new LineSplitter(limit);
  function* linesOf(pieces: Piece[]): Generator<Piece> {
    for (const { bytes, place, fault } of pieces) {
      if (fault) throw new Error(`line ${place} is longer than the limit of ${limit >> 20} MiB`);
      yield* linesIn(bytes, Number(place));
    }
  }
  for await (const chunk of input) yield* linesOf(splitter.push(chunk));
  if (input.damage) throw new Error(input.damage);
  yield* linesOf(splitter.end());
}
