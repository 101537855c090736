import type { Input } from "./input.ts";
import { isSpace, linesIn } from "./lines.ts";
import { decodeJson, type Piece } from "./piece.ts";

export type Layout =
  | { kind: "empty" | "zip" | "protobuf" | "documents" }
  /** With the whole lines seen so far. */
  | { kind: "lines"; sample: Uint8Array }
  /** A small file that is one object, which has been parsed to find that out. */
  | { kind: "record"; piece: Piece };

const FIRST_LOOK = 1 << 19;
const LAST_LOOK = 16 << 20;

/** Tells how a file is laid out from its first bytes, whatever its name. */
export async function layoutOf(input: Input): Promise<Layout> {
  let head = await input.peek(FIRST_LOOK);
  if (head.length === 0) return { kind: "empty" };
  if (head.toString("latin1", 0, 4) === "PK\x03\x04") return { kind: "zip" };
  if (isProtobuf(head)) return { kind: "protobuf" };
  let isAll = head.length < FIRST_LOOK;
  const piece = isAll ? loneRecord(head) : undefined;
  if (piece) return { kind: "record", piece };
  if (!isAll && linesIn(head, 1).drop(3).next().done) {
    head = await input.peek(LAST_LOOK);
    isAll = head.length < LAST_LOOK;
  }
  if (!hasRecordLines(head, isAll)) return { kind: "documents" };
  return { kind: "lines", sample: isAll ? head : head.subarray(0, head.lastIndexOf(10) + 1) };
}

/** A request begins with field 1, perhaps after the Collector's length prefix. JSON has no bytes like its tags. */
function isProtobuf(head: Buffer): boolean {
  const isFramed = head[4] === 0x0a && (head[0] as number) <= 4;
  return (head[0] === 0x0a || isFramed) && head.subarray(0, 1024).includes(0x12);
}

function loneRecord(bytes: Buffer): Piece | undefined {
  if (bytes.toString("latin1", 0, 1) !== "{") return undefined;
  try {
    const record = decodeJson(bytes);
    return { bytes, place: 1, decode: () => record };
  } catch {
    return undefined;
  }
}

/** Whether some line is a whole value with nothing joining it to the next. Earlier lines may be broken. */
function hasRecordLines(head: Buffer, isAll: boolean): boolean {
  let previous: Piece | undefined;
  for (const line of linesIn(head, 1)) {
    if (previous && !"]},".includes(firstCharacter(line)) && isWhole(previous)) return true;
    previous = line;
  }
  // A lone list is read element by element, so that one bad run spoils no other.
  return isAll && previous !== undefined && firstCharacter(previous) === "{" && isWhole(previous);
}

function firstCharacter({ bytes }: Piece): string {
  return String.fromCharCode(bytes.find((byte) => !isSpace(byte)) ?? 0);
}

function isWhole(line: Piece): boolean {
  const last = String.fromCharCode(line.bytes.findLast((byte) => !isSpace(byte)) ?? 0);
  if (!["{}", "[]"].includes(firstCharacter(line) + last)) return false;
  try {
    decodeJson(line.bytes);
    return true;
  } catch (error) {
    return !(error instanceof SyntaxError);
  }
}
