import { type Digest, digestOf } from "../json/digest.ts";
import { type Entry, type EventEntry, historiesOf, type Ledger } from "../ledger/ledger.ts";
import { ancestorsOf, headsOf } from "../ledger/lineage.ts";
import type { Trust } from "../ledger/trust.ts";
import { idOf } from "./describe.ts";
import type { Body, BodyOf, Manifest } from "./events.ts";
import { ARROWS, EXITS, type Exit, rankOf, type State, type Step, stageOf } from "./lifecycle.ts";
import { isAuthor, type Person } from "./people.ts";

export type Promotion<Kind extends Body["kind"] = Body["kind"]> = EventEntry<"promotion"> & {
  event: { body: BodyOf<Kind> };
};

/** How far a candidate has come along one line of records. Times are in milliseconds. */
export interface Place {
  step: Step;
  since: number;
  shadowSince?: number;
  /** The transition that put it into service. */
  start?: Promotion<"advance">;
  /** The newest outcome that a transition rested on. */
  lastOutcome?: number;
}

/** What the ledger says of one candidate, with the keys that are trusted now. */
export interface History {
  id: string;
  subject: Digest;
  manifest: Manifest;
  /** More than one where clones registered the same candidate. */
  authors: string[];
  /** Whether a trusted key stands behind its registration. */
  isRegistered: boolean;
  state: State;
  place: Place;
  /** The record that stopped it. */
  exit?: Promotion;
  isReopened: boolean;
  /** Those made since it last reached the approval stage from the start. They have yet to be weighed. */
  approvals: Promotion<"approval">[];
  /** Records that would count if their key were trusted. */
  doubted: Digest[];
  /** Oldest first. */
  records: Promotion[];
  heads: Digest[];
}

const EXIT_OF: Partial<Record<Body["kind"], Exit>> = {
  quarantine: "quarantined",
  rollback: "rolled_back",
  rejection: "rejected",
};

/** A new name, author or fallback makes no new candidate, so none of them escapes a quarantine. */
export function subjectOf({
  digest,
  taskClass,
  scope,
}: Pick<Manifest, "digest" | "taskClass" | "scope">): Digest {
  return digestOf({ form: "promotion-subject/1", digest, taskClass, scope });
}

export function ofKind<Kind extends Body["kind"]>(records: Promotion[], kind: Kind): Promotion<Kind>[] {
  return records.filter((record): record is Promotion<Kind> => record.event.body.kind === kind);
}

export function signerOf({ event, publicKey }: Promotion): Person {
  return { principal: event.reviewer, publicKey };
}

export function timeOf({ event }: Promotion): number {
  return Date.parse(event.time);
}

export function foldLedger(ledger: Pick<Ledger, "entries">, trust: Trust): History[] {
  return [...historiesOf(ledger, "promotion")].flatMap(
    ([subject, records]) => foldHistory(subject, records, trust) ?? [],
  );
}

/** Folds one subject's records, which come parents first. Undefined where none of them registers it. */
export function foldHistory(subject: Digest, records: Promotion[], trust: Trust): History | undefined {
  const registrations = ofKind(records, "registration").filter(
    ({ event }) => subjectOf(event.body.manifest) === subject,
  );
  const manifests = registrations.map(({ event }) => event.body.manifest);
  const authors = [...new Set(manifests.map(({ author }) => author))];
  const endorsed = endorsedIn(records, authors, trust);
  const counts = ({ state, digest }: Promotion): boolean =>
    state === "verified" || (state === "untrusted" && endorsed.has(digest));
  const registration = registrations.find(counts) ?? registrations[0];
  if (!registration) return undefined;

  const { exit, reopening } = exitOf(records);
  const current = reopening ? descendantsOf(reopening, records) : records;
  const { place, approvals } = climb(current, counts, timeOf(reopening ?? registration));
  return {
    id: idOf(subject),
    subject,
    manifest: strictest(registration.event.body.manifest, manifests),
    authors,
    isRegistered: counts(registration),
    state: (exit && EXIT_OF[exit.event.body.kind]) ?? stageOf(place.step),
    place,
    exit,
    isReopened: !!reopening,
    approvals,
    doubted: [registration, ...ofKind(current, "advance")].flatMap((one) => (counts(one) ? [] : one.digest)),
    records,
    heads: headsOf(records),
  };
}

function endorsedIn(records: Promotion[], authors: string[], trust: Trust): Set<Digest> {
  const isIndependent = (record: Promotion): boolean =>
    trust.policy.promotion?.selfApproval || !isAuthor(trust, authors, signerOf(record));
  return new Set(
    ofKind(records, "endorsement")
      .filter((record) => record.state === "verified" && isIndependent(record))
      .flatMap(({ event }) => event.body.records),
  );
}

function strictest(manifest: Manifest, all: Manifest[]): Manifest {
  const types = all.map(({ type }) => type);
  return {
    ...manifest,
    type: types.includes("hybrid") ? "hybrid" : (types.find((type) => type !== "artifact") ?? "artifact"),
    level: Math.max(...all.map(({ level }) => level)),
    tools: [...new Set(all.flatMap(({ tools }) => tools))],
  };
}

/** An exit stands, whoever signed it, until one trusted reopening has seen it and every other exit. */
function exitOf(records: Promotion[]): { exit?: Promotion; reopening?: Promotion } {
  const exits = records.filter(({ event }) => EXIT_OF[event.body.kind]);
  if (exits.length === 0) return {};
  const reopenings = ofKind(records, "reopening").filter(({ state }) => state === "verified");
  const unseenBy = (some: Entry[]): Promotion[] => {
    const seen = ancestorsOf(some, records);
    return exits.filter(({ digest }) => !seen.has(digest));
  };
  const reopening = reopenings.findLast((one) => unseenBy([one]).length === 0);
  if (reopening) return { reopening };
  const standing = unseenBy(reopenings);
  const severity = ({ event }: Promotion): number => EXITS.indexOf(EXIT_OF[event.body.kind] as Exit);
  return { exit: (standing.length > 0 ? standing : exits).sort((a, b) => severity(a) - severity(b))[0] };
}

function descendantsOf({ digest }: Promotion, records: Promotion[]): Promotion[] {
  const line = new Set([digest]);
  return records.filter(
    ({ digest, event }) => event.parents.some((one) => line.has(one)) && line.add(digest),
  );
}

/** A transition, with where it led. */
interface Move {
  record: Promotion;
  place: Place;
}

/** Each record stands on the newest transitions before it. Where a fork left several, the lowest one wins. */
function climb(
  records: Promotion[],
  counts: (record: Promotion) => boolean,
  since: number,
): Pick<History, "place" | "approvals"> {
  const fronts = new Map<Digest, Move[]>();
  const frontOf = (digests: Digest[]): Move[] => {
    const moves = [...new Set(digests.flatMap((digest) => fronts.get(digest) ?? []))];
    if (moves.length < 2) return moves;
    const earlier = ancestorsOf(
      moves.map(({ record }) => record),
      records,
    );
    return moves.filter(({ record }) => !earlier.has(record.digest));
  };
  const placeOf = (front: Move[]): Place =>
    front
      .map(({ place }) => place)
      .sort((a, b) => rankOf(a.step) - rankOf(b.step) || b.since - a.since)[0] ?? {
      step: "candidate",
      since,
    };

  const approvals: Promotion<"approval">[] = [];
  for (const record of records) {
    const front = frontOf(record.event.parents);
    const before = placeOf(front);
    const place = after(before, record, counts(record));
    fronts.set(record.digest, place ? [{ record, place }] : front);
    if (rankOf(before.step) >= rankOf("approval")) approvals.push(...ofKind([record], "approval"));
  }
  return { place: placeOf(frontOf(headsOf(records))), approvals };
}

/** Undefined for a record that moves nothing. */
function after(place: Place, record: Promotion, isTrusted: boolean): Place | undefined {
  const { body } = record.event;
  // A slow clock must not open a window onto older evidence.
  const since = Math.max(place.since, timeOf(record));
  if (body.kind === "step-down")
    return { ...place, since, step: rankOf(body.to) < rankOf(place.step) ? body.to : place.step };
  if (body.kind !== "advance" || !isTrusted || body.from !== place.step || !followsArrow(body))
    return undefined;
  return {
    step: body.to,
    since,
    shadowSince: body.to === "shadow" ? since : place.shadowSince,
    start: body.from === "approval" ? (record as Promotion<"advance">) : place.start,
    lastOutcome: body.window?.last ? Date.parse(body.window.last) : place.lastOutcome,
  };
}

function followsArrow({ from, to, evaluation, window }: BodyOf<"advance">): boolean {
  const arrow = ARROWS[from];
  if (arrow.to !== to || from === to) return false;
  if (arrow.gate === "window") return !!window && window.outcomes > 0;
  return !!evaluation && evaluation.predicates.length > 0 && evaluation.predicates.every(({ met }) => met);
}
