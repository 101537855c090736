import { workspacePacks } from "../../core/policy/files.ts";
import { type Candidate, loadCandidate } from "../../core/replay/candidate.ts";
import { disclosureOf, needsConsent } from "../../core/replay/disclosure.ts";
import { changeBetween } from "../../core/replay/stored/change.ts";
import {
  candidatesOf,
  listReplays,
  loadPlan,
  loadReplay,
  prepareReplay,
  type Replay,
} from "../../core/replay/stored/replays.ts";
import { runReplay } from "../../core/replay/stored/sitting.ts";
import { changeText, coverageLines, spendText } from "../../core/replay/wording.ts";
import type { SideInput } from "../../core/runs/side.ts";
import { discardUnused, forgetReplay } from "../../core/store/prune.ts";
import { importSide } from "../../core/store/sides.ts";
import { Store } from "../../core/store/store.ts";
import { plural, visibleLine } from "../../core/words.ts";
import { adoptSemantics } from "../../core/workspace/tools.ts";
import {
  type BudgetOptions,
  budgetOf,
  type GlobalOptions,
  nearbyWorkspace,
  workspaceOf,
  workspaceToFill,
} from "../options.ts";
import { EXIT, print, progressUntil, tell } from "../output.ts";
import { untilStopped } from "../until-stopped.ts";
import { getConsent } from "./consent.ts";
import type { ReplayOptions } from "./replay.ts";
import type { ReportOptions } from "./report.ts";
import { printStored } from "./save.ts";
import { semanticsFor } from "./semantics.ts";

export interface SittingOptions extends ReportOptions, BudgetOptions {
  trialBatch?: number;
}

/** What costs money or time goes into the workspace, so that it can be resumed. */
export async function start(input: SideInput, candidate: Candidate, options: ReplayOptions): Promise<void> {
  const { trials, perTurn, unconfined } = options;
  const noise = options.noise === undefined ? undefined : await loadCandidate(options.noise);
  const candidates = candidatesOf({ candidate, noise });
  const isKept = options.save || options.trialBatch || needsConsent(disclosureOf(candidates));
  const workspace = isKept ? workspaceToFill(options) : nearbyWorkspace(options);
  const [tools, packs] = [
    semanticsFor(options.tools, workspace).text,
    workspacePacks(workspace, options.pack),
  ];
  await getConsent(disclosureOf(candidates), options);
  using store = new Store(isKept ? workspace : undefined);
  using _cleanUp = discardUnused(store);
  const plan = {
    baseline: await importSide(store, input),
    tools,
    packs,
    candidate,
    noise,
    trials,
    perTurn,
    unconfined,
  };
  if (isKept && workspace) adoptSemantics(workspace, tools);
  await sit(store, prepareReplay(store, plan, new Date()), options);
}

export async function resume(id: string, options: SittingOptions): Promise<void> {
  using store = new Store(workspaceOf(options));
  await getConsent(disclosureOf(candidatesOf(loadPlan(store, id))), options);
  await sit(store, id, options);
}

async function sit(store: Store, id: string, options: SittingOptions): Promise<void> {
  const { concurrency, trialBatch } = options;
  const limits = { budget: budgetOf(options), concurrency, trialBatch };
  const replay = await untilStopped((stop) =>
    runReplay(store, id, new Date(), limits, progressUntil(stop, "Replaying")),
  );
  tell([...coverageLines(replay.coverage), `Spent: ${spendText(replay.spend)}.`]);
  if (replay.comparison) return printStored(store, replay.comparison, options);
  process.exitCode = EXIT.unverifiable;
  print(options, { verdict: "unverifiable", replay }, () => [
    `Paused at ${replay.done} of ${plural(replay.tasks, "run")}. ${visibleLine(replay.pause?.detail ?? "", 600)}`,
    `Go on with: countersign replays resume ${id}`,
  ]);
}

export function list(options: GlobalOptions): void {
  using store = new Store(workspaceOf(options));
  const replays = listReplays(store, -1);
  const line = ({ id, state, candidate, baseline, done, tasks, spend }: Replay): string =>
    `${id}  ${state}  ${visibleLine(candidate.name)} on ${visibleLine(baseline.name)}  ${done} of ${tasks}  ${spendText(spend)}`;
  print(options, { replays }, () => (replays.length > 0 ? replays.map(line) : ["No replays yet."]));
}

export function discard(id: string, options: GlobalOptions): void {
  using store = new Store(workspaceOf(options));
  print(options, forgetReplay(store, loadReplay(store, id).id), () => ["Discarded."]);
}

export function change(before: string, after: string, options: GlobalOptions): void {
  using store = new Store(workspaceOf(options));
  const found = changeBetween(store, loadReplay(store, before), loadReplay(store, after));
  print(options, found, () => [changeText(found)]);
}
