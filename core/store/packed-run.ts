import { constants, crc32, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { DAMAGED_STORE, InputError } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import { parseJson } from "../json/exact.ts";
import { type Body, partsOf, type Setup } from "../runs/digest.ts";
import type { Call, Run } from "../runs/run.ts";
import { storedJson } from "./stored-json.ts";

// A run as the store holds it. This is the slow part of saving and loading, and any thread can do it.

/** A stored value sits this much deeper than it did in its file, at most. */
export const WRAPPING = 8;

/** A shorter result is kept with its run: a row and a compressed frame of its own would cost more than it saves. */
const SHARED_FROM = 4096;
const FAST = { [constants.ZSTD_c_compressionLevel]: 1, [constants.ZSTD_c_checksumFlag]: 1 };

/**
 * A run's conversation; for each call its result, the id of the body that holds it, or null; and last a checksum
 * of its calls, which are stored as plain text. Format 1 lets a run go without that.
 */
type Content = [Omit<Run, "calls">, ...(string | number | null)[]];

export interface PackedRun {
  digest: Digest;
  setup: Body;
  calls: string[];
  /** Left in pieces where it has long results, since the ids of their bodies are not known yet. */
  content: Uint8Array | (string | Body)[];
}

/** A run's rows. */
export interface FetchedRun {
  setup: Uint8Array;
  content: Uint8Array;
  /** Joined by commas. */
  calls: string;
  /** The long results that are wanted, by the id of their body. */
  bodies?: Map<number, Uint8Array>;
}

export function packRun(run: Run): PackedRun {
  const { digest, setup, conversation, results } = partsOf(run);
  const calls = run.calls.map((call) => JSON.stringify({ ...call, result: undefined }));
  const pieces = [
    conversation.text,
    ...results.map((one) => (one && one.text.length >= SHARED_FROM ? one : (one?.text ?? "null"))),
    String(crc32(calls.join())),
  ];
  return {
    digest,
    setup,
    calls,
    content: pieces.every((piece) => typeof piece === "string") ? compressed(`[${pieces}]`) : pieces,
  };
}

/** A long result that was not fetched comes back empty. */
export function unpackRun({ setup: setupBytes, content, calls: callTexts, bodies }: FetchedRun): Run {
  const { prompts, ...setup } = setupIn(setupBytes);
  const [rest, ...results] = expanded<Content>(content);
  let prompt = 0;
  for (const message of rest.messages)
    if (message.role === "system") message.content = prompts[prompt++] ?? "";
  const calls: Call[] = storedJson(`[${callTexts}]`);
  const extra = results.slice(calls.length);
  if (results.length < calls.length || extra.some((checksum) => checksum !== crc32(callTexts)))
    throw new InputError(DAMAGED_STORE);
  calls.forEach((call, at) => {
    const result = results[at];
    if (typeof result === "string") call.result = result;
    else if (result) call.result = bodies?.has(result) ? expanded<string>(bodies.get(result)) : "";
  });
  return { ...rest, ...setup, calls };
}

/** Most runs share one. */
const setups = new WeakMap<Uint8Array, Setup>();

function setupIn(bytes: Uint8Array): Setup {
  const setup = setups.get(bytes) ?? expanded<Setup>(bytes);
  setups.set(bytes, setup);
  return setup;
}

export function compressed(text: string): Uint8Array {
  const bytes = Buffer.from(text);
  // A copy, since zlib's answer is a view of a larger buffer, all of which would go to another thread.
  return new Uint8Array(zstdCompressSync(bytes, { params: FAST, pledgedSrcSize: bytes.length }));
}

function expanded<T>(content: Uint8Array = new Uint8Array()): T {
  try {
    return parseJson(zstdDecompressSync(content).toString(), WRAPPING) as T;
  } catch (cause) {
    throw new InputError(DAMAGED_STORE, { cause });
  }
}
