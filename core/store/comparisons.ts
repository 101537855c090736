import type { HandPair, Pairing } from "../compare/pairing.ts";
import type { Counts, SideName, Verdict } from "../compare/result.ts";
import { InputError } from "../errors.ts";
import { type Digest, digestOf } from "../json/digest.ts";
import type { Evidence } from "../ledger/record.ts";
import type { Calibration } from "../noise/calibrate.ts";
import type { Readiness } from "../runs/readiness.ts";
import type { SideSummary } from "./sides.ts";
import type { Store } from "./store.ts";
import { storedJson } from "./stored-json.ts";

/** All that a comparison depends on besides its runs. */
export interface Recipe {
  /** The text of the tool semantics file. */
  tools: string;
  /** The texts of the policy packs. See `workspacePacks`. */
  packs: string[];
  pairs: HandPair[];
  /** Digests of the files that make up the candidate, such as its prompt or code. */
  candidateFiles: Digest[];
}

/** An imported side, under the name that it has in one comparison. */
export interface SideRef {
  digest: Digest;
  name: string;
}

export interface ComparisonRequest extends Recipe, Record<SideName, SideRef> {}

export interface ComparisonSummary extends Record<SideName, SideSummary> {
  /** The digest of its evidence: the same runs and semantics give the same id on any machine. */
  id: Digest;
  createdAt: string;
  verdict: Verdict;
  counts: Counts;
  evidence: Evidence;
  pairing: Pairing;
  /** Of the baseline. */
  readiness: Readiness;
  /** Cases by verdict for each write tool, since a pass with no writes proves little. */
  writeTools: ({ tool: string } & Counts)[];
  passesWithoutWrites: number;
  /** Where the baseline has several trials of some cases. */
  noise?: Calibration;
  unreviewedTools: string[];
  /** The policy packs that applied, if any did. */
  packs?: { name: string; version: string | number; rules: number }[];
}

export interface Comparison {
  row: number;
  summary: ComparisonSummary;
  recipe: Recipe;
}

/** Newest first. */
export function listComparisons(store: Store, limit: number, offset = 0): ComparisonSummary[] {
  return store
    .all<{ summary: string }>(
      "SELECT summary FROM comparisons WHERE digest NOT NULL ORDER BY id DESC LIMIT ? OFFSET ?",
      limit,
      offset,
    )
    .map(({ summary }) => storedJson(summary));
}

/** By its id, or by enough of the start of it. */
export function loadComparison(store: Store, id: string): Comparison {
  const [found, another] = store.all<{ id: number; summary: string; recipe: string }>(
    "SELECT * FROM comparisons WHERE digest >= @id AND digest < @id || 'g' AND @id <> '' LIMIT 2",
    { id },
  );
  if (!found) throw new InputError(`this workspace has no comparison "${id}"`);
  if (another) throw new InputError(`more than one comparison starts with "${id}". Give more of its id`);
  return { row: found.id, summary: storedJson(found.summary), recipe: storedJson(found.recipe) };
}

/** For reading that takes a while: saving it again, or forgetting it, would take its rows away meanwhile. */
export function pinComparison(store: Store, id: string): Comparison & Disposable {
  using stack = new DisposableStack();
  stack.use(store.snapshot());
  const comparison = loadComparison(store, id);
  const pinned = stack.move();
  return { ...comparison, [Symbol.dispose]: () => pinned.dispose() };
}

/** The id of the comparison that is exactly this evidence, if this workspace holds it. */
export function comparisonIdOf(store: Store, evidence: Evidence): Digest | undefined {
  return store.get<{ digest: Digest }>("SELECT digest FROM comparisons WHERE digest = ?", digestOf(evidence))
    ?.digest;
}
