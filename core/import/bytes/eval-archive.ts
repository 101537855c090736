import { buffer } from "node:stream/consumers";
import { crc32, inflateRawSync, zstdDecompressSync } from "node:zlib";
import yauzl from "yauzl";
import { InputError, messageOf } from "../../errors.ts";
import { MAX_RUN_BYTES } from "../../limits.ts";
import { at } from "../values.ts";
import { decodeJson, type Piece, recordIn, TOO_LARGE } from "./piece.ts";

/** By ZIP method number. */
const DECOMPRESSORS = new Map<number, (bytes: Buffer, options: { maxOutputLength: number }) => Buffer>([
  [0, (bytes) => bytes],
  [8, inflateRawSync],
  [93, zstdDecompressSync],
]);

const NOT_A_SAMPLE = /^(?:_journal\/|(?:header|summaries|reductions)\.json$)/;

/** The samples of an Inspect `.eval` archive, each as a JSON log that holds just that sample. */
export async function* samplesIn(path: string): AsyncGenerator<{ pieces: Piece[]; bytesRead: number }> {
  const zip = await yauzl.openPromise(path, { autoClose: false, validateEntrySizes: false });
  try {
    // A sample that was run again is appended under the same name, and the last one counts.
    const entries = new Map<string, yauzl.Entry>();
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
    const header = entries.get("header.json") ?? entries.get("_journal/start.json");
    if (!header) throw new InputError("this ZIP file is not an Inspect log; unpack it and name the folder");
    const task = at(recordIn(await unpack(zip, header)), "eval") ?? {};
    const decode = (bytes: Uint8Array) => ({ version: 2, eval: task, samples: [decodeJson(bytes)] });
    let bytesRead = 0;
    for (const [name, entry] of entries) {
      if (NOT_A_SAMPLE.test(name) || (name.endsWith("/") && entry.uncompressedSize === 0)) continue;
      bytesRead += entry.compressedSize;
      yield { pieces: [{ ...(await unpack(zip, entry)), decode }], bytesRead };
    }
    if (!entries.has("header.json")) {
      const fault = "the evaluation never finished, so samples may be missing";
      yield { pieces: [{ bytes: Buffer.from(fault), place: "header.json", fault }], bytesRead };
    }
  } finally {
    zip.close();
  }
}

async function unpack(zip: yauzl.ZipFile, entry: yauzl.Entry): Promise<Piece> {
  const place = entry.fileName;
  try {
    if (Math.max(entry.uncompressedSize, entry.compressedSize) > MAX_RUN_BYTES) throw new Error(TOO_LARGE);
    const decompress = DECOMPRESSORS.get(entry.compressionMethod);
    if (!decompress) throw new Error(`compressed by the unknown method ${entry.compressionMethod}`);
    const packed = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
    const bytes = decompress(packed, { maxOutputLength: MAX_RUN_BYTES });
    if (crc32(bytes) !== entry.crc32) throw new Error("damaged: its checksum is wrong");
    return { bytes, place };
  } catch (error) {
    const fault = error instanceof RangeError ? TOO_LARGE : messageOf(error);
    return { bytes: Buffer.from(`${entry.crc32} ${entry.uncompressedSize}`), place, fault };
  }
}
