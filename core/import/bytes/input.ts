import { readFileSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createGunzip } from "node:zlib";

const CHUNK_BYTES = 1 << 20;

/**
 * A file's content in chunks, unzipped where it is gzip. It is read once, so that a pipe will do.
 * Each chunk has its buffer to itself, so that it can be handed to another thread.
 */
export class Input {
  /** Set where the compressed data broke off. What came before it is still read. */
  damage: string | undefined;
  /** How much of the file lies behind the chunks that have been handed on. */
  bytesRead = 0;
  #position = 0;
  readonly #raw: AsyncGenerator<Buffer>;
  readonly #chunks: AsyncGenerator<Buffer>;
  readonly #ahead: { chunk: Buffer; bytesRead: number }[] = [];

  constructor(path: string) {
    this.#raw = this.#read(path);
    this.#chunks = this.#content();
  }

  /** The start of the content, at least this long unless that is all of it, without consuming it. */
  async peek(length: number): Promise<Buffer> {
    let held = this.#ahead.reduce((sum, { chunk }) => sum + chunk.length, 0);
    while (held < length) {
      const { value } = await this.#chunks.next();
      if (!value) break;
      held += value.length;
      this.#ahead.push({ chunk: value, bytesRead: this.#position });
    }
    return Buffer.concat(this.#ahead.map(({ chunk }) => chunk));
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    for (let next = this.#ahead.shift(); next; next = this.#ahead.shift()) {
      this.bytesRead = next.bytesRead;
      yield next.chunk;
    }
    for await (const chunk of this.#chunks) {
      this.bytesRead = this.#position;
      yield chunk;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#raw.return(undefined);
  }

  async *#read(path: string): AsyncGenerator<Buffer> {
    const found = statSync(path);
    if (!found.isFile() || found.size > CHUNK_BYTES) return yield* this.#stream(path, found.isFile());
    // In a folder of small files, waiting for each step of each read would take longer than all else.
    await setImmediate();
    const whole = readFileSync(path);
    this.#position = whole.length;
    if (whole.length > 0) yield unshared(whole);
  }

  /** A chunk ends with a line where it can, so that a file of lines needs no copying to be cut up. */
  async *#stream(path: string, isFile: boolean): AsyncGenerator<Buffer> {
    await using file = await open(path);
    const fill = async (start: Buffer = Buffer.alloc(0)): Promise<Buffer> => {
      const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
      const offset = start.copy(chunk);
      return chunk.subarray(0, offset + (await file.read(chunk, { offset })).bytesRead);
    };
    for (let filled = await fill(); filled.length > 0; ) {
      const lines = isFile && filled.length === CHUNK_BYTES ? filled.lastIndexOf("\n") + 1 : 0;
      const end = lines > CHUNK_BYTES / 2 ? lines : filled.length;
      // A read of a pipe may never end, and the file cannot close until it has. So only a file is read ahead.
      const next = isFile ? fill(filled.subarray(end)) : undefined;
      // A failure surfaces when it is awaited.
      next?.catch(() => {});
      this.#position += end;
      yield filled.subarray(0, end);
      filled = await (next ?? fill());
    }
  }

  async *#content(): AsyncGenerator<Buffer> {
    const raw = this.#raw;
    const { value: first } = await raw.next();
    if (!first) return;
    const all = resumed(first, raw);
    const isGzip = first[0] === 0x1f && first[1] === 0x8b;
    let isStart = true;
    for await (const chunk of isGzip ? this.#gunzip(all) : all) {
      yield isStart && chunk[0] === 0xef && chunk[1] === 0xbb && chunk[2] === 0xbf
        ? chunk.subarray(3)
        : chunk;
      isStart = false;
    }
  }

  async *#gunzip(chunks: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
    let [read, lastData] = [0, 0];
    const next = async (): Promise<IteratorResult<Buffer>> => {
      const step = await chunks.next();
      if (step.done) return step;
      const last = step.value.findLastIndex((byte) => byte !== 0);
      if (last >= 0) lastData = read + last + 1;
      read += step.value.length;
      return step;
    };
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
    try {
      // The pipeline's errors also end the iteration, where they are caught.
      for await (const shared of pipeline({ [Symbol.asyncIterator]: () => ({ next }) }, gunzip, () => {}))
        yield unshared(shared);
      // zlib takes a zero after a member for padding, and ends there in silence, whatever follows.
      while (lastData <= gunzip.bytesWritten && !(await next()).done);
      if (lastData > gunzip.bytesWritten) throw new Error("more follows a stretch of zeros");
    } catch (error) {
      this.damage = `the gzip data is damaged or cut off (${(error as Error).message})`;
    }
  }
}

async function* resumed(first: Buffer, rest: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  yield first;
  yield* rest;
}

function unshared(bytes: Buffer): Buffer {
  return bytes.length === bytes.buffer.byteLength ? bytes : Buffer.from(new Uint8Array(bytes).buffer);
}
