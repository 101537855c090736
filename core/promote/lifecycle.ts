export const STAGES = ["candidate", "replay", "shadow", "approval", "canary", "stable"] as const;
/** The most restrictive first. */
export const EXITS = ["quarantined", "rolled_back", "rejected"] as const;
export const RUNGS = [1, 5, 25, 50, 100] as const;

/** The stages in order, with the canary spelt out rung by rung. */
export const STEPS = [
  "candidate",
  "replay",
  "shadow",
  "approval",
  "canary-1",
  "canary-5",
  "canary-25",
  "canary-50",
  "canary-100",
  "stable",
] as const;

/** What a route answers where no candidate serves. */
export const FALLBACK = "fallback";

export type Stage = (typeof STAGES)[number];
export type Exit = (typeof EXITS)[number];
export type Step = (typeof STEPS)[number];
export type State = Stage | Exit;

/** The one way up from a step. */
export interface Arrow {
  to: Step;
  /** The gate that must pass. */
  gate: "replayed" | "replay" | "promotion" | "window";
  /** `quorum`: automation takes it only once people have approved, unless the policy waives that. */
  by: "automation" | "quorum";
  /** Where failure in service goes. Before service, a failing gate just waits. */
  onFailure?: Step | "rolled_back";
}

const SERVING = { gate: "window", by: "quorum" } as const;

export const ARROWS: Record<Step, Arrow> = {
  candidate: { to: "replay", gate: "replayed", by: "automation" },
  replay: { to: "shadow", gate: "replay", by: "automation" },
  shadow: { to: "approval", gate: "promotion", by: "automation" },
  approval: { to: "canary-1", gate: "promotion", by: "quorum" },
  "canary-1": { ...SERVING, to: "canary-5", onFailure: "rolled_back" },
  "canary-5": { ...SERVING, to: "canary-25", onFailure: "canary-1" },
  "canary-25": { ...SERVING, to: "canary-50", onFailure: "canary-5" },
  "canary-50": { ...SERVING, to: "canary-100", onFailure: "canary-25" },
  "canary-100": { ...SERVING, to: "stable", onFailure: "canary-50" },
  // Stable stays watched, and has nowhere higher to go.
  stable: { ...SERVING, to: "stable", onFailure: "canary-50" },
};

export const STATE_LABELS: Record<State, string> = {
  candidate: "Candidate",
  replay: "Replay",
  shadow: "Shadow",
  approval: "Approval",
  canary: "Canary",
  stable: "Stable",
  rejected: "Rejected",
  rolled_back: "Rolled back",
  quarantined: "Quarantined",
};

export const LEVEL_LABELS = [
  "pure",
  "reads",
  "reversible writes",
  "user-visible writes",
  "payments, deletion or permissions",
] as const;

export function isExit(state: State): state is Exit {
  return (EXITS as readonly State[]).includes(state);
}

export function rankOf(step: Step): number {
  return STEPS.indexOf(step);
}

export function stageOf(step: Step): Stage {
  return step.startsWith("canary") ? "canary" : (step as Stage);
}

/** The percentage of traffic that a step serves. */
export function shareOf(step: Step): number {
  return step === "stable" ? 100 : Number(step.split("-")[1] ?? 0);
}

export function stepText(step: Step): string {
  return stageOf(step) === "canary" ? `canary at ${shareOf(step)}%` : step;
}
