import { InputError, messageOf } from "../../errors.ts";
import { TOO_LARGE } from "../../import/bytes/piece.ts";
import { otlpJson } from "../../import/containers/otlp.ts";
import { assembleTrace, scopeOf } from "../../import/spans/assemble.ts";
import type { Span } from "../../import/spans/span.ts";
import { isoTime } from "../../import/values.ts";
import { sha256 } from "../../json/digest.ts";
import { isObject, type Json, parseJson } from "../../json/exact.ts";
import { MAX_RUN_BYTES } from "../../limits.ts";
import type { Run } from "../../runs/run.ts";
import { WRAPPING } from "../../store/packed-run.ts";
import type { Store } from "../../store/store.ts";
import type { Desk } from "../desk.ts";
import { SHADOW_DAYS } from "../evidence.ts";
import { traceDigest } from "../stored/harvest.ts";
import { DAY, MINUTE } from "../time.ts";
import { enqueue, noRuns, type RunReceipt } from "./queue.ts";

/** How long to wait for what may never come: a trace's root span, or the other side of a live run. */
export const PATIENCE = 10 * MINUTE;
const TRACES_PER_BATCH = 200;

/** The spans of an OTLP export request, in the shape of its JSON encoding. */
export function spansIn(request: Json): Span[] {
  if (isObject(request) && Object.keys(request).length === 0) return [];
  const spans = isObject(request) ? otlpJson.spans(request) : undefined;
  if (!spans) throw new InputError("not an OTLP trace export: it has no resourceSpans");
  return spans;
}

/** On disk once it returns. It gives the number of spans that came after their trace was closed. */
export function addSpans(store: Store, spans: Span[], now: number): number {
  let late = 0;
  store.write(() => {
    for (const [id, own] of Map.groupBy(spans, ({ trace }) => trace ?? "")) {
      const trace = traceDigest(id);
      store.run("INSERT OR IGNORE INTO shadow_traces VALUES (?, 'open', 0, ?)", trace, now);
      const isOpen = !!store.get("SELECT 1 FROM shadow_traces WHERE trace = ? AND state = 'open'", trace);
      const fresh = own.filter((span) => {
        const text = JSON.stringify(span);
        const sql = "INSERT OR IGNORE INTO shadow_spans VALUES (?, ?, ?)";
        return store.run(sql, trace, sha256(text), isOpen ? text : null).changes > 0;
      });
      if (fresh.length === 0) continue;
      // A late span may hold a write that nobody compared, so its run's pass is withdrawn.
      if (!isOpen) late += fresh.length;
      store.run(
        "UPDATE shadow_traces SET state = ?, has_root = max(has_root, ?), heard_at = ? WHERE trace = ?",
        ...[isOpen ? "open" : "late", Number(fresh.some(({ parent, end }) => !parent && end)), now, trace],
      );
    }
  });
  return late;
}

/** Makes a live run of each trace that has its root span and has been quiet for `quiet` milliseconds. */
export function closeTraces(desk: Desk, quiet: number): RunReceipt {
  const {
    now,
    site: { store },
  } = desk;
  const receipt = noRuns();
  const closeSome = (): boolean => {
    const traces = store.all<{ trace: string }>(
      "SELECT trace FROM shadow_traces WHERE state = 'open' AND heard_at <= ? AND (has_root OR heard_at <= ?) LIMIT ?",
      ...[now - quiet, now - PATIENCE, TRACES_PER_BATCH],
    );
    for (const { trace } of traces) {
      const run = runOf(store, trace);
      if (run) enqueue(desk, [run], now, receipt);
      store.run("UPDATE shadow_spans SET span = NULL WHERE trace = ?", trace);
      store.run("UPDATE shadow_traces SET state = 'closed' WHERE trace = ?", trace);
    }
    return traces.length === TRACES_PER_BATCH;
  };
  while (store.write(closeSome));
  store.run(
    "DELETE FROM shadow_traces WHERE state = 'closed' AND heard_at < ?",
    now - (SHADOW_DAYS + 1) * DAY,
  );
  return receipt;
}

/** A trace that cannot be put together becomes a flawed run, so that it counts as unverifiable. */
function runOf(store: Store, trace: string): Run | undefined {
  const spans: Span[] = [];
  let size = 0;
  try {
    for (const text of store.db
      .prepare("SELECT span FROM shadow_spans WHERE trace = ? ORDER BY rowid")
      .pluck()
      .iterate(trace)) {
      size += (text as string).length;
      if (size > MAX_RUN_BYTES) throw new Error(TOO_LARGE);
      spans.push(restored(text as string));
    }
    return assembleTrace(spans)?.run;
  } catch (error) {
    const flaws = [`its trace could not be read: ${messageOf(error)}`];
    return {
      case: trace,
      scope: scopeOf(spans),
      startedAt: isoTime(spans[0]?.start),
      messages: [],
      calls: [],
      flaws,
    };
  }
}

/** Attributes keep their exact numbers. Times are plain ones, however many digits they have. */
function restored(text: string): Span {
  const { start, end }: Span = JSON.parse(text);
  return { ...(parseJson(text, WRAPPING) as Span), start, end };
}
