import protobuf from "protobufjs/light.js";
import { InputError, isInputError, messageOf } from "../../errors.ts";
import type { Json } from "../../json/exact.ts";
import { MAX_RUN_BYTES } from "../../limits.ts";
import { type Piece, SAMPLE_BYTES, type Splitter } from "./piece.ts";

const one = (id: number, type: string) => ({ id, type });
const many = (id: number, type: string) => ({ id, type, rule: "repeated" });

const VALUES = {
  stringValue: one(1, "string"),
  boolValue: one(2, "bool"),
  intValue: one(3, "int64"),
  doubleValue: one(4, "double"),
  arrayValue: one(5, "ArrayValue"),
  kvlistValue: one(6, "KeyValueList"),
  bytesValue: one(7, "bytes"),
};

/** The fields of OTLP's trace schema that a run is made from. */
const ResourceSpans = protobuf.Root.fromJSON({
  nested: {
    ResourceSpans: { fields: { resource: one(1, "Resource"), scopeSpans: many(2, "ScopeSpans") } },
    Resource: { fields: { attributes: many(1, "KeyValue") } },
    ScopeSpans: { fields: { spans: many(2, "Span") } },
    Span: {
      fields: {
        traceId: one(1, "bytes"),
        spanId: one(2, "bytes"),
        parentSpanId: one(4, "bytes"),
        name: one(5, "string"),
        startTimeUnixNano: one(7, "fixed64"),
        endTimeUnixNano: one(8, "fixed64"),
        attributes: many(9, "KeyValue"),
        droppedAttributesCount: one(10, "uint32"),
        events: many(11, "Event"),
        droppedEventsCount: one(12, "uint32"),
        status: one(15, "Status"),
      },
    },
    Event: {
      fields: {
        name: one(2, "string"),
        attributes: many(3, "KeyValue"),
        droppedAttributesCount: one(4, "uint32"),
      },
    },
    Status: { fields: { code: one(3, "uint32") } },
    KeyValue: { fields: { key: one(1, "string"), value: one(2, "AnyValue") } },
    AnyValue: { fields: VALUES, oneofs: { value: { oneof: Object.keys(VALUES) } } },
    ArrayValue: { fields: { values: many(1, "AnyValue") } },
    KeyValueList: { fields: { values: many(1, "KeyValue") } },
  },
}).lookupType("ResourceSpans");

const MAX_FIELDS = 2_000_000;

/** An empty field takes two bytes, and a hundred times that once decoded. */
class CountingReader extends protobuf.Reader {
  /** A tag and a length for each field. */
  #allowance = 2 * MAX_FIELDS;

  override uint32(): number {
    if (this.#allowance-- === 0)
      throw new InputError(
        `a batch has more than the limit of ${MAX_FIELDS.toLocaleString("en")} protobuf fields`,
      );
    return super.uint32();
  }
}

/** Gives the shape of OTLP's JSON encoding, so that one container reads both. */
function decode(bytes: Uint8Array): Json {
  try {
    // A plain array gets the reader that refuses a string running past the end.
    const reader = new CountingReader(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
    const resource = ResourceSpans.toObject(ResourceSpans.decode(reader), { longs: String, bytes: String });
    return { encoding: "protobuf", resourceSpans: [resource] };
  } catch (error) {
    throw isInputError(error) ? error : new InputError(`not valid OTLP protobuf (${messageOf(error)})`);
  }
}

const RESOURCE_SPANS_TAG = 0x0a;
const FRAME_BYTES = 4;

/** Cuts export requests, bare or each after the Collector's length prefix, into their `ResourceSpans`. */
export class ProtobufSplitter implements Splitter {
  #pending: Buffer = Buffer.alloc(0);
  #offset = 0;
  /** Where the current length-prefixed request ends. */
  #frameEnd = 0;
  #toSkip = 0;

  push(chunk: Buffer): Piece[] {
    this.#pending = Buffer.concat([this.#pending, chunk]);
    const pieces: Piece[] = [];
    for (;;) {
      this.#toSkip -= this.#take(this.#toSkip).length;
      const place = `byte ${this.#offset}`;
      if (this.#pending.length <= FRAME_BYTES) return pieces;
      if (this.#pending[0] !== RESOURCE_SPANS_TAG) {
        const isFrame = this.#offset >= this.#frameEnd && this.#pending[FRAME_BYTES] === RESOURCE_SPANS_TAG;
        if (isFrame) this.#frameEnd = this.#take(FRAME_BYTES).readUInt32BE() + this.#offset;
        else pieces.push(this.#skip(Infinity, place, "not valid OTLP protobuf"));
        continue;
      }
      const reader = new protobuf.Reader(Buffer.concat([this.#pending.subarray(1, 11)], 16));
      const size = reader.uint32() + reader.pos + 1;
      if (size > MAX_RUN_BYTES)
        pieces.push(
          this.#skip(size, place, `a batch is larger than the limit of ${MAX_RUN_BYTES >> 20} MiB`),
        );
      else if (size > this.#pending.length) return pieces;
      else pieces.push({ bytes: this.#take(size).subarray(reader.pos + 1), place, decode });
    }
  }

  end(): Piece[] {
    const isWhole = this.#pending.length === 0 && this.#offset >= this.#frameEnd;
    return isWhole
      ? []
      : [{ bytes: this.#pending, place: `byte ${this.#offset}`, fault: "the file is cut off" }];
  }

  #skip(count: number, place: string, fault: string): Piece {
    this.#toSkip = count;
    return { bytes: this.#pending.subarray(0, SAMPLE_BYTES), place, fault };
  }

  #take(count: number): Buffer {
    const taken = this.#pending.subarray(0, count);
    this.#pending = this.#pending.subarray(taken.length);
    this.#offset += taken.length;
    return taken;
  }
}
