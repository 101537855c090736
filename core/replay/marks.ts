import type { Conduct } from "../compare/conduct.ts";
import type { Finding, Gap, ReplayGapKind, Signal } from "../compare/result.ts";
import { sha256 } from "../json/digest.ts";
import type { FieldCheck, Provenance } from "./provenance.ts";

// What the way a run was replayed adds to its verdict.

export const REPLAY_REMEDIES: Record<ReplayGapKind, string> = {
  cannot_replay:
    "If it is a read, record more trials, or give its tool a stub or ignore paths. Otherwise run the candidate in a test environment and import its runs.",
  not_ready: "Supply what is missing, and replay again.",
  malformed_arguments: "Mend the candidate, so that its arguments are JSON.",
  call_limit: "Mend the candidate, so that it stops calling tools and answers.",
  cut_off: "Let the candidate finish: raise maxTokens for a model, or end a script on a say.",
  endpoint_failure: "Check the endpoint, and replay again. This says nothing of the candidate.",
  candidate_failure: "Mend the candidate, and replay again.",
  unconfined: "Replay it where programs can be confined.",
  "non-deterministic": "Take the clock, randomness and other outside state out of the candidate.",
  "unrecorded-output": "Record the baseline's output as JSON.",
};

/** Stands where a finding names its tool. No real tool's name has brackets. */
const OUTPUT = "(output)";

/** A deterministic candidate answers for its output as well as its writes. */
export function outputFindings({ replay }: Conduct): Finding[] {
  const changes = fieldsIn(replay, "differs").map(({ name, recorded, value }) => ({
    path: name,
    baseline: recorded,
    candidate: value,
  }));
  if (changes.length === 0) return [];
  const id = sha256(JSON.stringify([OUTPUT, changes])).slice(0, 16);
  return [
    { id, kind: "changed", cause: "output", tool: OUTPUT, baselineCall: null, candidateCall: null, changes },
  ];
}

export function replayGaps({ replay }: Conduct): Gap[] {
  if (!replay) return [];
  const gaps: Gap[] = [];
  const add = (kind: ReplayGapKind, detail: string, where: Partial<Gap> = {}): void =>
    void gaps.push({ kind, ...where, detail, remedy: REPLAY_REMEDIES[kind] });
  const { stop } = replay;
  if (stop) add(stop.reason, stop.detail, { tool: stop.tool, candidateCall: stop.call });
  // The baseline's own program is under no judgement: it only shows how far its writes vary.
  if (replay.unconfined && !replay.noiseOnly)
    add("unconfined", "The program ran unconfined, so it may have called tools that playback never saw.");
  if (replay.nonDeterministic) add("non-deterministic", "Two runs of the same task gave different results.");
  const unrecorded = namesIn(replay, "unrecorded");
  if (unrecorded)
    add("unrecorded-output", `The baseline has no output to check these against: ${unrecorded}.`);
  return gaps;
}

export function replaySignals({ replay }: Conduct): Signal[] {
  if (!replay) return [];
  const { stubbed, pooled, inferredTools, perTurn } = replay;
  const unproven = namesIn(replay, "unproven");
  const calls = (numbers: number[]): string => `call${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
  const details = [
    stubbed && `A stub answered ${calls(stubbed)}`,
    pooled && `Another trial's recording answered ${calls(pooled)}`,
    inferredTools && "Tool definitions were inferred from the recorded calls",
    perTurn && "Each user turn started from the recorded history",
    unproven && `Left to a model, and unproven: ${unproven}`,
  ];
  return details.flatMap((detail) => (detail ? [{ kind: "playback", detail }] : []));
}

function fieldsIn(replay: Provenance | undefined, state: FieldCheck["state"]): FieldCheck[] {
  return replay?.fields?.filter((field) => field.state === state) ?? [];
}

function namesIn(replay: Provenance, state: FieldCheck["state"]): string {
  return fieldsIn(replay, state)
    .map(({ name }) => name)
    .join(", ");
}
