import { REPLAY_REMEDIES, replayGaps } from "../replay/marks.ts";
import type { Field } from "../semantics/identity.ts";
import type { Conduct, UnreviewedCall } from "./conduct.ts";
import { argumentOf, lastAttempt, type Position } from "./effects.ts";
import { changesBetween, type Match } from "./matching.ts";
import { type Gap, type GapKind, SIDES, type SideName } from "./result.ts";

const REMEDIES: Record<GapKind, string> = {
  ...REPLAY_REMEDIES,
  "unreadable-run": "Export the file again, or mend that run.",
  "no-baseline": "Record a baseline run of this case and scope, or pair it by hand.",
  "no-candidate": "Run the candidate on this case and scope, or pair it by hand.",
  "ineligible-baseline": "Record a baseline run that finished and that nobody marked as wrong.",
  unfinished: "Run the candidate to its end. If a run may end on this tool, mark the tool as terminal.",
  "broken-trace": "Record the candidate again, with every call and its content.",
  "unreviewed-tool": "Say in the tool semantics whether this tool reads or writes.",
  "unreadable-arguments": "Record the call's arguments in full, as JSON.",
  "unknown-outcome": "Run it again, or declare rejectedWhen if this result means that nothing happened.",
  "outside-identity": "Add the path to the tool's identity or ignore list, or correct its spelling there.",
  "unevaluated-rule":
    "Record what the rule reads, or make the rule handle its absence with has() or `without`.",
  "other-task":
    "Give each task a case of its own. If the runs are trials of one task, give each its own trial.",
  idle: "Mark the baseline trials that were wrong with negative feedback.",
};

export function gap(kind: GapKind, detail: string, where: Partial<Gap> = {}): Gap {
  return { kind, ...where, detail, remedy: REMEDIES[kind] };
}

/** What keeps this pair of runs from being a pass, even with no finding. */
export function gapsOf(
  baseline: Conduct,
  candidate: Conduct,
  matches: Match[],
  explained: Set<Match>,
): Gap[] {
  const gaps = replayGaps(candidate);
  if (candidate.unnatural && !candidate.replay?.stop)
    gaps.push(gap("unfinished", `The candidate did not finish: ${candidate.unnatural}.`));
  for (const flaw of candidate.flaws) {
    gaps.push(gap("broken-trace", `The candidate's trace is not intact: ${flaw}.`));
  }
  for (const [side, conduct] of [["baseline", baseline] as const, ["candidate", candidate] as const]) {
    for (const { tool, call } of conduct.unreadable) {
      const detail = `The ${side}'s arguments to ${tool} are unreadable or were not recorded.`;
      gaps.push(gap("unreadable-arguments", detail, { tool, [`${side}Call`]: call }));
    }
  }
  for (const match of matches) {
    const outcomes = explained.has(match) ? undefined : differingOutcomes(match);
    if (outcomes) gaps.push(gap("unknown-outcome", outcomes, whereIs(match)));
    const outside = outsideIdentity(match);
    if (outside) gaps.push(gap("outside-identity", outside, whereIs(match)));
  }
  return [...gaps, ...unreviewedGaps(baseline, candidate, matches)];
}

function whereIs({ baseline, candidate }: Match): Partial<Gap> {
  return { tool: candidate.tool, baselineCall: lastAttempt(baseline), candidateCall: lastAttempt(candidate) };
}

function differingOutcomes({ baseline, candidate }: Match): string | undefined {
  if (baseline.outcome !== candidate.outcome) {
    const [sure, unsure] = baseline.outcome === "succeeded" ? SIDES : SIDES.toReversed();
    return `${candidate.tool} succeeded in the ${sure}, and may or may not have in the ${unsure}.`;
  }
  if (baseline.undecided === candidate.undecided) return undefined;
  const [fine, other] = baseline.undecided ? SIDES : SIDES.toReversed();
  return `${candidate.tool} seems to have succeeded in the ${fine}, and may or may not have in the ${other}. The first has no recorded result, or a condition in the semantics fails on it.`;
}

/** A new argument or a misspelt path must not pass. */
function outsideIdentity({ baseline, candidate }: Match): string | undefined {
  if (isElsewhere(baseline, candidate)) return `The calls to ${candidate.tool} go to different servers.`;
  if (candidate.waived || changesBetween(baseline.others, candidate.others).length === 0) return undefined;
  const { tool } = candidate;
  const [added] = argumentsIn(candidate.others).symmetricDifference(argumentsIn(baseline.others));
  if (added !== undefined)
    return `Only one run passes ${added} to ${tool}, and its identity leaves that out.`;
  const missing = candidate.missingPaths?.find((path) => baseline.missingPaths?.includes(path));
  if (missing)
    return `The calls to ${tool} differ, and its identity path ${missing} matches nothing in either.`;
  const sameTarget = baseline.targets.toSorted().join("\0") === candidate.targets.toSorted().join("\0");
  return sameTarget
    ? undefined
    : `The calls to ${tool} have different targets, and its identity leaves that out.`;
}

/** Most formats name no server, so only two names can differ. */
function isElsewhere(one: Position, other: Position): boolean {
  return one.server !== undefined && other.server !== undefined && one.server !== other.server;
}

function argumentsIn(fields: Field[]): Set<string> {
  return new Set(fields.map(argumentOf));
}

/** An unreviewed tool may write, so its calls must agree in content and in their place among the writes. */
function* unreviewedGaps(baseline: Conduct, candidate: Conduct, matches: Match[]): Generator<Gap> {
  if (baseline.unreviewed.length + candidate.unreviewed.length === 0) return;
  const before = placed(baseline.unreviewed, matches, "baseline");
  const after = placed(candidate.unreviewed, matches, "candidate");
  const differs = (index: number): boolean => {
    const [old, now] = [before[index], after[index]];
    if (!old?.content || !now?.content || old.content !== now.content || old.place !== now.place) return true;
    return isElsewhere(old, now) || (baseline.task === candidate.task && now.afterUser < old.afterUser);
  };
  let first = 0;
  while (first < Math.max(before.length, after.length) && !differs(first)) first++;

  // Name the tools whose own calls differ. Where none do, they only moved, and the first to move is named.
  const [oldByTool, nowByTool] = [before, after].map((calls) =>
    Map.groupBy(calls.slice(first), (c) => c.tool),
  );
  const tools = [...new Set([...after.slice(first), ...before.slice(first)].map(({ tool }) => tool))];
  const contents = (calls: PlacedCall[] = []): string => calls.map((call) => call.content ?? "?").join();
  const changed = tools.filter((tool) => {
    const old = contents(oldByTool?.get(tool));
    return old.includes("?") || old !== contents(nowByTool?.get(tool));
  });
  for (const tool of changed.length > 0 ? changed : tools.slice(0, 1)) {
    const [old, now] = [oldByTool?.get(tool)?.[0], nowByTool?.get(tool)?.[0]];
    const how =
      changed.length > 0
        ? "differ, or were not recorded in full"
        : "come at different points, or go to different servers";
    const where = { tool, baselineCall: old?.call ?? null, candidateCall: now?.call ?? null };
    yield gap("unreviewed-tool", `The calls to ${tool} ${how}, and nobody has reviewed that tool.`, where);
  }
}

interface PlacedCall extends UnreviewedCall {
  place: string;
}

/** A place is the set of matched writes before the call, and how many share its turn. */
function placed(calls: UnreviewedCall[], matches: Match[], side: SideName): PlacedCall[] {
  const writes = matches.toSorted((a, b) => a[side].call - b[side].call);
  const inTurn = Map.groupBy(writes, (match) => match[side].turn);
  let count = 0;
  // On the baseline's side the set is always a prefix, so its size and its last member identify it.
  let last = 0;
  return calls.map((call) => {
    for (let next = writes[count]; next && next[side].call < call.call; next = writes[++count]) {
      last = Math.max(last, next.baseline.call);
    }
    return { ...call, place: `${count} ${last} ${inTurn.get(call.turn)?.length ?? 0}` };
  });
}
