import { asText, isObject, type Json } from "../json/exact.ts";
import type { CandidateKind } from "../replay/candidate-format.ts";
import type { Run } from "./run.ts";
import { scoresOf } from "./selection.ts";

/** A sum, over the runs that recorded the quantity. */
export interface Total {
  sum: number;
  runs: number;
}

/** Where a run came from: a file, or the replay of this kind of candidate. */
export type Origin = "imported" | CandidateKind;

/** What a side holds, at a glance. */
export interface Profile {
  runs: number;
  calls: number;
  models: string[];
  origins: Origin[];
  tools: { tool: string; calls: number }[];
  costUsd: Total;
  tokens: Total;
  latencyMs: Total;
  /** Fields that could name a case or split the side, with their first few values. */
  fields: { path: string; values: string[]; hasMore: boolean }[];
  scores: ({ name: string } & Total)[];
}

const MAX_LISTED = 100;
const MAX_VALUES = 12;
const MAX_VALUE_LENGTH = 120;

/** One run's share of a profile. */
export interface Traits extends Record<"costUsd" | "tokens" | "latencyMs", number | undefined> {
  origin: Origin;
  /** Of each call. */
  tools: string[];
  fields: [path: string, value: string][];
  scores: [name: string, score: number][];
}

export function traitsOf(run: Run): Traits {
  const { case: name, trial, model, scope, input, costUsd, latencyMs } = run;
  const { inputTokens, outputTokens } = run.usage ?? {};
  const isCounted = inputTokens !== undefined || outputTokens !== undefined;
  return {
    origin: run.replay?.kind ?? "imported",
    tools: run.calls.map(({ tool }) => tool),
    costUsd,
    tokens: isCounted ? (inputTokens ?? 0) + (outputTokens ?? 0) : undefined,
    latencyMs,
    fields: shortValues("", { ...run.fields, case: name, trial, model, scope, input }, 3),
    scores: [...scoresOf(run)],
  };
}

function shortValues(path: string, value: Json | undefined, depth: number): Traits["fields"] {
  if (value === undefined || value === null || Array.isArray(value)) return [];
  if (isObject(value)) {
    const keys = depth > 0 ? Object.keys(value) : [];
    return keys.flatMap((key) => shortValues(path ? `${path}.${key}` : key, value[key], depth - 1));
  }
  const text = asText(value);
  return text.length > MAX_VALUE_LENGTH ? [] : [[path, text]];
}

export class Profiler {
  #runs = 0;
  readonly #origins = new Set<Origin>();
  readonly #tools = new Map<string, number>();
  readonly #fields = new Map<string, Set<string>>();
  readonly #scores = new Map<string, Total>();
  readonly #totals = { costUsd: noTotal(), tokens: noTotal(), latencyMs: noTotal() };

  add({ origin, tools, costUsd, tokens, latencyMs, fields, scores }: Traits): void {
    this.#runs++;
    this.#origins.add(origin);
    for (const tool of tools) this.#tools.set(tool, (this.#tools.get(tool) ?? 0) + 1);
    addTo(this.#totals.tokens, tokens);
    addTo(this.#totals.costUsd, costUsd);
    addTo(this.#totals.latencyMs, latencyMs);
    for (const [path, value] of fields) {
      const hasRoom = this.#fields.size < MAX_LISTED || ["case", "trial", "model"].includes(path);
      if (!this.#fields.has(path) && hasRoom) this.#fields.set(path, new Set());
      const values = this.#fields.get(path);
      if (values && values.size <= MAX_VALUES) values.add(value);
    }
    for (const [score, value] of scores) {
      if (!this.#scores.has(score) && this.#scores.size < MAX_LISTED) this.#scores.set(score, noTotal());
      addTo(this.#scores.get(score) ?? noTotal(), value);
    }
  }

  get profile(): Profile {
    const tools = [...this.#tools]
      .map(([tool, calls]) => ({ tool, calls }))
      .sort((a, b) => b.calls - a.calls);
    return {
      runs: this.#runs,
      calls: tools.reduce((sum, { calls }) => sum + calls, 0),
      models: [...(this.#fields.get("model") ?? [])],
      origins: [...this.#origins],
      tools,
      ...this.#totals,
      fields: [...this.#fields].map(([path, values]) => ({
        path,
        values: [...values].slice(0, MAX_VALUES),
        hasMore: values.size > MAX_VALUES,
      })),
      scores: [...this.#scores].map(([name, total]) => ({ name, ...total })),
    };
  }
}

function noTotal(): Total {
  return { sum: 0, runs: 0 };
}

function addTo(total: Total, value: number | undefined): void {
  if (value === undefined) return;
  total.sum += value;
  total.runs++;
}

export function isReplayed({ origins }: Pick<Profile, "origins">): boolean {
  return origins.some((origin) => origin !== "imported");
}
