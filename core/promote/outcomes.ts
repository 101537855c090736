import { statSync } from "node:fs";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { digestOf } from "../json/digest.ts";
import { asText, isObject, type Json, tryParseJson } from "../json/exact.ts";
import { readText } from "../workspace/files.ts";
import { withoutNearMisses } from "../workspace/json-files.ts";
import type { Desk } from "./desk.ts";
import type { History } from "./history.ts";
import { RUNGS, shareOf } from "./lifecycle.ts";
import { SKEW } from "./time.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** As milliseconds, anything less is before 1974, so it was meant as seconds. */
const LEAST_MILLISECONDS = 1e11;

/** How one served request went, as the runtime reports it. */
export const outcomeSchema = withoutNearMisses(
  {
    id: z.union([z.string().min(1), z.number()], "expected text or a number"),
    candidate: z.string(),
    arm: z.enum(["candidate", "fallback"]),
    rung: z.literal(RUNGS, `expected one of ${RUNGS.join(", ")}`),
    at: z.union(
      [
        z.iso.datetime({ offset: true }),
        z.number().min(LEAST_MILLISECONDS, "expected milliseconds, not seconds"),
      ],
      "expected a time such as 2027-01-31T09:00:00Z, or milliseconds since 1970",
    ),
    ok: z.boolean(),
    severe: z.boolean().optional(),
  },
  /^(is[_-]?)?ser?ve+re?$/i,
);

export type Outcome = z.infer<typeof outcomeSchema>;

export interface OutcomeReceipt {
  added: number;
  repeated: number;
  /** Of those added: for a rung that it has left, or from before it got there. They advance nothing. */
  late: number;
  severe: number;
  /** The first fault. Where there is one, only the severe outcomes were kept. */
  problem?: string;
}

interface Row {
  history: History;
  outcome: Pick<Outcome, "arm" | "rung" | "ok" | "severe"> & { id: string; at: number };
}

export function readOutcomes(path: string, name: string = path): string {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES)
    throw new InputError(
      `${name}: larger than the limit of ${MAX_FILE_BYTES >> 20} MiB for a file of outcomes`,
    );
  return readText(path, name);
}

/**
 * Keeps outcomes given as JSON Lines, a list or one object. One fault refuses them all, since the faulty ones
 * might be the failures. Severe ones are kept even then.
 */
export function addOutcomes(desk: Desk, text: string, name: string, now: number): OutcomeReceipt {
  const known = new Map(
    desk.histories.flatMap((one) => [
      [one.id, one],
      [one.subject, one],
    ]),
  );
  let rows: Row[] = [];
  let problem: string | undefined;
  for (const [place, record] of recordsIn(text)) {
    // After a fault only severe ones are kept.
    if (problem && !(isObject(record) && record.severe)) continue;
    const row = rowOf(record, known, now);
    if (typeof row !== "string") rows.push(row);
    else {
      problem ??= `${name}, ${place}: ${row}`;
      rows.push(...salvage(record, known, now));
    }
  }
  if (rows.length === 0) problem ??= `${name}: it holds no outcomes`;
  if (problem) rows = rows.filter(({ outcome }) => outcome.severe);

  const { store } = desk.site;
  const receipt: OutcomeReceipt = { added: 0, repeated: 0, late: 0, severe: 0, problem };
  store.write(() => {
    for (const { history, outcome } of rows) {
      const { id, arm, rung, at } = outcome;
      // A request that fell back has an outcome on each arm, and neither may hide the other.
      const digest = digestOf([history.subject, id, ...(arm === "fallback" ? [arm] : [])]);
      const [ok, severe] = [Number(outcome.ok), Number(outcome.severe ?? false)];
      const sql = "INSERT OR IGNORE INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?)";
      const isNew = store.run(sql, digest, history.subject, arm, rung, at, ok, severe).changes > 0;
      // A repeat counts once, at its worst.
      if (!isNew)
        store.run(
          "UPDATE outcomes SET ok = min(ok, ?), severe = max(severe, ?) WHERE digest = ?",
          ok,
          severe,
          digest,
        );
      receipt[isNew ? "added" : "repeated"]++;
      receipt.severe += severe;
      if (isNew && (history.exit || rung !== shareOf(history.place.step) || at <= history.place.since))
        receipt.late++;
    }
  });
  return receipt;
}

function* recordsIn(text: string): Generator<[place: string, record: Json | undefined]> {
  const whole = tryParseJson(text);
  if (Array.isArray(whole)) for (const [at, record] of whole.entries()) yield [`item ${at + 1}`, record];
  else if (whole !== undefined) yield ["line 1", whole];
  else {
    for (const [at, line] of text.split(/\r\n?|\n/).entries())
      if (line.trim()) yield [`line ${at + 1}`, tryParseJson(line.trim())];
  }
}

/** A row, or what is wrong with it. */
function rowOf(record: Json | undefined, known: Map<string, History>, now: number): Row | string {
  if (record === undefined) return "not valid JSON";
  const hasLongId = isObject(record) && JSON.isRawJSON(record.id);
  const { data, error } = outcomeSchema.safeParse(
    hasLongId ? { ...record, id: asText(record.id as Json) } : record,
  );
  if (error) return [...(error.issues[0]?.path ?? []), error.issues[0]?.message].join(": ");
  const history = known.get(data.candidate);
  if (!history) return `this workspace has no candidate "${data.candidate.slice(0, 80)}"`;
  const at = Math.floor(typeof data.at === "number" ? data.at : Date.parse(data.at));
  if (at > now + SKEW) return "at: it is in the future. Check the runtime's clock";
  const { id, arm, rung, ok, severe } = data;
  // Never later than its arrival, or it could count toward a rung that had not begun.
  const outcome = {
    id: String(id),
    arm,
    rung,
    at: Math.min(at, now),
    ok: ok && !severe,
    severe: severe && arm === "candidate",
  };
  return { history, outcome };
}

/** A report that something severe happened is believed, whatever else is wrong with it. */
function salvage(record: Json | undefined, known: Map<string, History>, now: number): Row[] {
  if (!isObject(record) || record.severe !== true || record.arm === "fallback") return [];
  const history = known.get(asText(record.candidate ?? null));
  const id = asText(record.id ?? record);
  return history
    ? [{ history, outcome: { id, arm: "candidate", rung: 1, at: now, ok: false, severe: true } }]
    : [];
}
