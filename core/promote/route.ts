import MurmurHash3 from "imurmurhash";
import { decideCall, packsOf } from "../policy/decide.ts";
import { isAllowed } from "../policy/decision.ts";
import type { Packs } from "../policy/packs.ts";
import type { Scope } from "../runs/scope.ts";
import { FALLBACK } from "./lifecycle.ts";
import type { RouteDecision, RouteEntry, RouteRequest, RouteTable } from "./routing.ts";
import { isSameScope } from "./scope.ts";

/** What serves a request. Every doubt means the fallback. */
export function route(table: RouteTable, request: RouteRequest, now: number = Date.now()): RouteDecision {
  const { scope, taskClass, subject = scope?.subject } = request;
  const matching = scope
    ? entriesFor(table, scope).filter(
        (one) => isSameScope(one.scope, scope) && (taskClass ?? one.taskClass) === one.taskClass,
      )
    : [];
  // A class that was stopped still counts: its requests must not fall to another class's candidate.
  const inService = matching.filter(({ share }) => share > 0);
  const isAmbiguous = inService.some((one) => one.taskClass !== inService[0]?.taskClass);

  const denial = denialOf(table, request);

  const rejected: RouteDecision["rejected"] = [];
  let chosen: RouteEntry | undefined;
  let passedOver: RouteEntry | undefined;
  for (const entry of matching) {
    let why =
      entry.refusal ??
      denial ??
      (now < entry.until ? undefined : "Its outcomes are too old, or an approver's key has expired.");
    if (!why && isAmbiguous) why = "Several task classes serve this scope, and the request names none.";
    if (!why && chosen) why = "A later candidate serves this request.";
    if (!why) {
      why = whyOutsideShare(entry, subject);
      if (why) passedOver ??= entry;
    }
    if (why) rejected.push({ id: entry.id, why });
    else chosen = entry;
  }

  const reported = chosen ?? passedOver;
  const nearest = reported ?? matching[0];
  const unserved = table.problem ?? "No candidate has exactly this scope.";
  return {
    serves: chosen?.id ?? FALLBACK,
    why: chosen?.why ?? rejected.find(({ id }) => id === nearest?.id)?.why ?? unserved,
    fallback: nearest?.fallback ?? null,
    report: reported
      ? { candidate: reported.id, arm: chosen ? "candidate" : FALLBACK, rung: reported.share }
      : null,
    rejected,
    policy: {
      digest: table.policy,
      result: denial || nearest?.isDenied ? "denied" : "allowed",
      anchored: table.anchored,
    },
    evidence: chosen?.evidence ?? null,
  };
}

const compiled = new WeakMap<RouteTable, Packs | undefined>();

function denialOf(table: RouteTable, { call, scope }: RouteRequest): string | undefined {
  if (!call) return undefined;
  if (!compiled.has(table)) compiled.set(table, packsOf(table.packs));
  const decided = decideCall(compiled.get(table), { ...call, scope });
  const [first] = [...decided.applied.filter(({ decision }) => decision !== "allow"), ...decided.unevaluated];
  return isAllowed(decided) ? undefined : `The policy rule ${first?.rule} does not allow this call.`;
}

const indexes = new WeakMap<RouteTable, Map<string | undefined, RouteEntry[]>>();

/** By tenant, of which there may be thousands. */
function entriesFor(table: RouteTable, { tenant }: Scope): RouteEntry[] {
  let index = indexes.get(table);
  if (!index) {
    // This runs inside the caller's Node, which may have no Map.groupBy.
    index = new Map(table.entries.map(({ scope }) => [scope.tenant, []]));
    for (const entry of table.entries) index.get(entry.scope.tenant)?.push(entry);
    indexes.set(table, index);
  }
  return index.get(tenant) ?? [];
}

/** Buckets as flagd's `fractional` does, so that both agree. A subject that is in stays in at every higher rung. */
function whyOutsideShare({ id, share }: RouteEntry, subject: string | undefined): string | undefined {
  if (share === 100) return undefined;
  if (!subject) return `It serves ${share}% of subjects, and the request names none.`;
  const bucket = ((MurmurHash3(id + subject).result() >>> 0) * 100) / 2 ** 32;
  return bucket < share ? undefined : `This subject is outside its ${share}% share.`;
}
