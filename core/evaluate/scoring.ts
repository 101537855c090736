import { basename } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../errors.ts";
import type { Source } from "../import/source.ts";
import { digestOf } from "../json/digest.ts";
import { type Candidate, loadCandidate, requirePrices } from "../replay/candidate.ts";
import { type Endpoint, endpointSchema } from "../replay/candidate-format.ts";
import { type Disclosure, disclosureOf } from "../replay/disclosure.ts";
import { type Budget, Meter, Paused } from "../replay/meter.ts";
import { openRunner } from "../replay/runner.ts";
import { bareTask, type RunnerOptions } from "../replay/task.ts";
import type { SideInput } from "../runs/side.ts";
import { compileRules } from "../semantics/rules.ts";
import { parseSemantics } from "../semantics/semantics.ts";
import { emit } from "../telemetry/telemetry.ts";
import { readText } from "../workspace/files.ts";
import { parseYaml } from "../workspace/yaml.ts";
import { type Attempt, attemptOf, importedAttempts, recordedAttempts } from "./attempts.ts";
import { type GoldenSet, loadGolden } from "./golden.ts";
import type { ScoreReport } from "./report.ts";
import { CONCURRENCY, inParallel, type Scoring, scoreAttempts } from "./score.ts";

/** What to score a golden set on: exactly one of `results`, `runs` and `candidate`. */
export interface ScoreRequest extends Pick<Scoring, "showHeldOut" | "concurrency"> {
  golden: Source;
  results?: Source;
  runs?: SideInput;
  candidate?: Source;
  /** A file that names the endpoint which grades rubrics. */
  grader?: Source;
  /** The text of the tool semantics. */
  tools: string;
  trials?: number;
  budget?: Budget;
  unconfined?: boolean;
}

/** A request with its files read. Nothing has run or been sent. */
export interface ScorePlan {
  request: ScoreRequest;
  set: GoldenSet;
  candidate?: Candidate;
  grader?: Endpoint;
  disclosure: Disclosure;
}

export async function planScore(request: ScoreRequest): Promise<ScorePlan> {
  if ([request.results, request.runs, request.candidate].filter(Boolean).length !== 1)
    throw new InputError("give exactly one thing to score: results, runs or a candidate");
  const set = loadGolden(request.golden);
  const candidate =
    request.candidate && (await loadCandidate(request.candidate.path, request.candidate.name));
  const grader =
    request.grader && set.cases.some(({ rubric }) => rubric) ? readGrader(request.grader) : undefined;
  const asked = [candidate ?? [], grader ? asCandidate(grader) : []].flat();
  requirePrices(asked, request.budget);
  return { request, set, candidate, grader, disclosure: disclosureOf(asked, { askModel: true }) };
}

function readGrader({ path, name = path }: Source): Endpoint {
  return parseYaml(readText(path, name), name, endpointSchema);
}

/** A grader is disclosed and pinned as any other model is. */
function asCandidate(endpoint: Endpoint): Candidate {
  const { provider, model, temperature } = endpoint;
  return {
    name: model,
    spec: { kind: "model", endpoint },
    digest: digestOf({ provider, model, temperature }),
  };
}

/** This runs the candidate and contacts the endpoints in the plan's disclosure, so get consent first. */
export async function runScore(plan: ScorePlan, onProgress?: Scoring["onProgress"]): Promise<ScoreReport> {
  const { request, set, candidate, grader } = plan;
  const { results, runs, budget, unconfined, concurrency, showHeldOut } = request;
  const semantics = parseSemantics(request.tools, "the tool semantics");
  const options = {
    rules: compileRules(semantics.spec),
    meter: new Meter(budget),
    askModel: true,
    unconfined,
    concurrency,
  };
  try {
    const ran = candidate && (await runCases(plan, candidate, options, onProgress));
    const attempts =
      ran?.attempts ?? (runs ? importedAttempts(runs, options.rules) : recordedAttempts(results as Source));
    const report = await scoreAttempts(set, attempts, {
      grader: grader && (await import("./grader.ts")).openGrader(grader, options),
      concurrency,
      showHeldOut,
      onProgress,
    });
    const { path, name = path } = results ?? runs ?? { path: "" };
    return {
      ...report,
      candidate: candidate ? { name: candidate.name, digest: candidate.digest } : { name: basename(name) },
      context: {
        "the cases": set.digest,
        "the grader": grader ? asCandidate(grader).digest : "none",
        "the version of Countersign": manifest.version,
        ...(ran && {
          "the tool semantics": semantics.digest,
          "the number of trials": String(request.trials ?? 1),
        }),
        ...(ran?.toolchain && { "the toolchain": digestOf(ran.toolchain) }),
      },
      unconfined: ran?.isUnconfined || undefined,
    };
  } catch (error) {
    if (!(error instanceof Paused)) throw error;
    if (error.pause.reason === "budget") void emit("budget.stop", { id: candidate?.digest, kind: "golden" });
    // A part of a set would make a poor baseline, and so let a poor candidate through.
    throw new InputError(`${error.message} Scoring stopped, and no report was made`);
  }
}

async function runCases(
  { set, request: { trials = 1, concurrency = CONCURRENCY } }: ScorePlan,
  candidate: Candidate,
  options: RunnerOptions,
  onProgress: Scoring["onProgress"],
): Promise<{ attempts: Attempt[]; isUnconfined: boolean; toolchain?: Record<string, string> }> {
  await using runner = await openRunner(candidate, options);
  const tasks = set.cases.flatMap(({ id, input }) =>
    Array.from({ length: trials }, (_, attempt) => ({ ...bareTask({ case: id, input }), attempt })),
  );
  const runs = await inParallel(tasks, concurrency, (task) => runner.run(task), onProgress);
  return {
    // With no model there is nothing to pay, which is not the same as a cost that nobody recorded.
    attempts: runs.map((run) => attemptOf(run.usage ? run : { ...run, costUsd: 0 }, options.rules)),
    isUnconfined: runs.some(({ replay }) => replay?.unconfined),
    toolchain: runner.toolchain,
  };
}
