import { gunzipSync } from "node:zlib";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import protobuf from "protobufjs/light.js";
import { InputError, messageOf } from "../../errors.ts";
import { runsOf } from "../../import/blocks.ts";
import { decodeJson, recordIn } from "../../import/bytes/piece.ts";
import { ProtobufSplitter } from "../../import/bytes/protobuf.ts";
import type { Span } from "../../import/spans/span.ts";
import { requireReadable } from "../../runs/run.ts";
import { plural } from "../../words.ts";
import { decodeText } from "../../workspace/files.ts";
import { parseJsonLine } from "../../workspace/json-files.ts";
import { advance } from "../advance.ts";
import { Desk, type Site } from "../desk.ts";
import { keptFresh } from "../fresh.ts";
import { loadRoutes } from "../load-routes.ts";
import { addOutcomes } from "../outcomes.ts";
import { createRouter, routeRequestSchema } from "../router.ts";
import { enqueue } from "./queue.ts";
import { addSpans, spansIn } from "./spans.ts";

/** Both as sent and once unzipped. */
const MAX_BODY_BYTES = 16 * 1024 * 1024;
const PROTOBUF = "application/x-protobuf";
const REQUEST = "the request";

/** What a runtime talks to. Whoever mounts it decides who may reach it. An answer of 200 means that it is on disk. */
export function receiver(site: Site): Hono {
  const { workspace, store, trustedRef } = site;
  const desk = keptFresh(workspace, () => Desk.open(site, new Date()));
  const router = createRouter({ workspace: workspace.dir, trustedRef }, loadRoutes);
  return new Hono()
    .post("/v1/traces", async (c) => {
      const late = addSpans(store, await spansOf(c), Date.now());
      const errorMessage = `${plural(late, "span")} came after the trace was judged, so its run is unverifiable`;
      if (!isProtobuf(c))
        return c.json(late > 0 ? { partialSuccess: { rejectedSpans: late, errorMessage } } : {});
      const writer = protobuf.Writer.create();
      if (late > 0)
        writer.uint32(0x0a).fork().uint32(0x08).uint32(late).uint32(0x12).string(errorMessage).ldelim();
      return protobufAnswer(writer, 200);
    })
    .post("/v1/runs", async (c) => {
      const lines = new TextEncoder().encode(decodeText(await bodyOf(c), REQUEST));
      const runs = [...runsOf({ lines, file: REQUEST, firstLine: 1, format: "", bytesRead: 0 })].map(
        requireReadable,
      );
      if (runs.length === 0) throw new InputError(`${REQUEST}: it holds no runs`);
      return c.json(enqueue(await desk(), runs, Date.now()));
    })
    .post("/v1/outcomes", async (c) => {
      const text = decodeText(await bodyOf(c), REQUEST);
      const { problem, ...receipt } = addOutcomes(await desk(), text, REQUEST, Date.now());
      if (receipt.severe > 0) await advance(site, new Date());
      return problem ? c.json({ error: problem, ...receipt }, 400) : c.json(receipt);
    })
    .post("/v1/route", async (c) =>
      c.json(
        await router.route(parseJsonLine(decodeText(await bodyOf(c), REQUEST), REQUEST, routeRequestSchema)),
      ),
    )
    .notFound((c) => c.json({ error: "POST to /v1/traces, /v1/runs, /v1/outcomes or /v1/route" }, 404))
    .onError((error, c) => {
      // An exporter sends again after a 503, so a busy or full disk loses nothing.
      const status = error instanceof HTTPException ? error.status : error instanceof InputError ? 400 : 503;
      if (!isProtobuf(c)) return c.json({ error: error.message, message: error.message }, status);
      return protobufAnswer(protobuf.Writer.create().uint32(0x12).string(error.message), status);
    });
}

function isProtobuf(c: Context): boolean {
  return c.req.header("Content-Type")?.toLowerCase().startsWith(PROTOBUF) ?? false;
}

function protobufAnswer(writer: protobuf.Writer, status: number): Response {
  return new Response(new Uint8Array(writer.finish()), { status, headers: { "Content-Type": PROTOBUF } });
}

async function spansOf(c: Context): Promise<Span[]> {
  if (!isProtobuf(c) && !c.req.header("Content-Type")?.toLowerCase().startsWith("application/json"))
    throw new HTTPException(415, { message: `Content-Type must be application/json or ${PROTOBUF}` });
  const body = await bodyOf(c);
  try {
    if (!isProtobuf(c)) return spansIn(decodeJson(body));
    const splitter = new ProtobufSplitter();
    return [...splitter.push(body), ...splitter.end()].flatMap((piece) => spansIn(recordIn(piece)));
  } catch (error) {
    throw new InputError(`${REQUEST}: ${messageOf(error)}`);
  }
}

async function bodyOf(c: Context): Promise<Buffer> {
  const tooLarge = (): HTTPException =>
    new HTTPException(413, {
      message: `${REQUEST}: larger than the limit of ${MAX_BODY_BYTES >> 20} MiB. Send smaller batches`,
    });
  const encoding = c.req.header("Content-Encoding")?.toLowerCase() ?? "identity";
  if (encoding !== "identity" && encoding !== "gzip")
    throw new HTTPException(415, { message: "Content-Encoding must be gzip, or absent" });
  if (Number(c.req.header("Content-Length")) > MAX_BODY_BYTES) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of c.req.raw.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  if (encoding === "identity") return Buffer.concat(chunks);
  try {
    return gunzipSync(Buffer.concat(chunks), { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : new InputError(`${REQUEST}: not valid gzip`);
  }
}
