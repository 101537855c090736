import { MAX_RUN_BYTES } from "../../limits.ts";
import { type Piece, SAMPLE_BYTES, type Splitter, TOO_LARGE } from "./piece.ts";

const NEWLINE = 10;

/** Cuts a stream into stretches of whole lines, each in a buffer of its own. An overlong line is skipped, unstored. */
export class LineSplitter implements Splitter {
  #pending: Buffer[] = [];
  #pendingBytes = 0;
  #line = 1;
  #isSkipping = false;
  readonly #limit: number;

  constructor(limit = MAX_RUN_BYTES) {
    this.#limit = limit;
  }

  push(chunk: Buffer): Piece[] {
    const pieces: Piece[] = [];
    const first = chunk.indexOf(NEWLINE);
    if (!this.#isSkipping && this.#pendingBytes + (first < 0 ? chunk.length : first) > this.#limit) {
      pieces.push({ bytes: Buffer.concat(this.#pending, SAMPLE_BYTES), place: this.#line, fault: TOO_LARGE });
      this.#pending = [];
      this.#pendingBytes = 0;
      this.#isSkipping = true;
    }
    if (first < 0) {
      if (!this.#isSkipping) this.#hold(chunk);
      return pieces;
    }
    const last = chunk.lastIndexOf(NEWLINE);
    if (last === chunk.length - 1 && this.#pendingBytes === 0 && !this.#isSkipping)
      return [this.#piece(chunk)];
    this.#hold(chunk.subarray(this.#isSkipping ? first : 0, last + 1));
    this.#isSkipping = false;
    pieces.push(...this.end());
    this.#hold(chunk.subarray(last + 1));
    return pieces;
  }

  end(): Piece[] {
    if (this.#pendingBytes === 0) return [];
    const bytes = Buffer.allocUnsafeSlow(this.#pendingBytes);
    this.#pending.reduce((offset, part) => offset + part.copy(bytes, offset), 0);
    this.#pending = [];
    this.#pendingBytes = 0;
    return [this.#piece(bytes)];
  }

  #piece(bytes: Buffer): Piece {
    const piece = { bytes, place: this.#line };
    for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) this.#line++;
    return piece;
  }

  #hold(bytes: Buffer): void {
    this.#pending.push(bytes);
    this.#pendingBytes += bytes.length;
  }
}

/** The lines of a stretch that are not blank. */
export function* linesIn(stretch: Uint8Array, firstLine: number): Generator<Piece> {
  const all = Buffer.from(stretch.buffer, stretch.byteOffset, stretch.length);
  for (let start = 0, line = firstLine; start < all.length; line++) {
    const found = all.indexOf(NEWLINE, start);
    const bytes = all.subarray(start, found < 0 ? all.length : found);
    start += bytes.length + 1;
    if (!bytes.every(isSpace)) yield { bytes, place: line };
  }
}

export function isSpace(byte: number): boolean {
  return byte === 32 || byte === 13 || byte === 9 || byte === NEWLINE;
}
