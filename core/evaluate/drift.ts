import { InputError } from "../errors.ts";
import { requireRereadable } from "../import/bytes/files.ts";
import type { Source } from "../import/source.ts";
import { canonicalJson, isObject } from "../json/exact.ts";
import { readRuns } from "../runs/read-runs.ts";
import type { Run } from "../runs/run.ts";
import type { SideInput } from "../runs/side.ts";
import { firstJsonLine, jsonSchema, readJsonLines } from "../workspace/json-files.ts";
import { type CaseDraft, draftCase, inputOf } from "./case-draft.ts";
import { type Feature, featuresOf, type Sample } from "./drift-features.ts";
import { type GoldenSet, loadGolden } from "./golden.ts";
import { ALPHA } from "./paired.ts";
import { holm } from "./two-sample.ts";

export interface DriftRequest {
  golden: Source;
  /** Traces in any format, or JSON Lines of inputs. */
  recent: SideInput;
}

export interface DriftField extends Omit<Feature, "novelty"> {
  drifted: boolean;
}

/** There is no pass: with few cases, even a large shift may raise no alert. */
export interface Drift {
  set: string;
  alert: boolean;
  cases: number;
  recent: number;
  /** The clearest first. Each `p` is adjusted for how many were tested. */
  fields: DriftField[];
  /** Recent inputs of the kinds that the set lacks, with personal values replaced. */
  suggestions: CaseDraft[];
}

const SUGGESTIONS = 5;

export async function measureDrift({ golden, recent }: DriftRequest): Promise<Drift> {
  const set = loadGolden(golden);
  await requireRereadable(recent);
  const samples = await Array.fromAsync(readSamples(recent));
  if (samples.length === 0) throw new InputError(`${recent.name ?? recent.path}: it holds no inputs`);
  const { novel, ...drift } = driftOf(set, samples);
  // A run's calls show which of its words are personal. Only these few are needed, so they are read again.
  const wanted = new Set(novel.map((sample) => samples.indexOf(sample)));
  const runs = new Map<Sample | undefined, Run[]>();
  let at = 0;
  for await (const run of novel[0]?.tools ? readRuns(recent) : []) {
    if (wanted.has(at)) runs.set(samples[at], [run]);
    at++;
  }
  return {
    ...drift,
    suggestions: novel.map((sample) => draftCase("drift", { ...sample, runs: runs.get(sample) })),
  };
}

export function driftOf(
  { name, cases }: Pick<GoldenSet, "name" | "cases">,
  recent: Sample[],
): Omit<Drift, "suggestions"> & { novel: Sample[] } {
  const features = featuresOf(cases, recent);
  const adjusted = holm(features.map(({ p }) => p));
  const tested = features
    .map((feature, at) => ({ ...feature, p: adjusted[at] ?? 1, drifted: (adjusted[at] ?? 1) < ALPHA }))
    .sort((a, b) => a.p - b.p || b.distance - a.distance);
  const drifted = tested.filter((feature) => feature.drifted);
  const ranked = recent
    .map((sample, at) => ({
      sample,
      novelty: drifted.reduce((sum, { novelty }) => sum + (novelty[at] ?? 0), 0),
    }))
    .filter(({ novelty }) => novelty > 0)
    .sort((a, b) => b.novelty - a.novelty);
  const distinct = new Map(ranked.map(({ sample }) => [canonicalJson(sample.input), sample]));
  return {
    set: name,
    alert: drifted.length > 0,
    cases: cases.length,
    recent: recent.length,
    fields: tested.map(({ novelty: _novelty, ...field }) => field),
    novel: [...distinct.values()].slice(0, SUGGESTIONS),
  };
}

/** A line that is no run is an input, or holds one under `input`. */
async function* readSamples(source: SideInput): AsyncGenerator<Sample> {
  const runs = readRuns(source);
  const first = await runs.next().catch(async (error) => {
    const line = await firstJsonLine(source);
    if (line === undefined || (isObject(line) && Array.isArray(line.messages))) throw error;
  });
  if (!first) {
    for await (const { value } of readJsonLines(source, jsonSchema))
      yield { input: isObject(value) && value.input !== undefined ? value.input : value };
  }
  for (let next = first; next && !next.done; next = await runs.next())
    yield { input: inputOf(next.value), tools: [...new Set(next.value.calls.map(({ tool }) => tool))] };
}
