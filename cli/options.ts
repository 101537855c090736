import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { HandPair } from "../core/compare/pairing.ts";
import type { SideName } from "../core/compare/result.ts";
import { InputError } from "../core/errors.ts";
import type { Budget } from "../core/replay/meter.ts";
import { REPORT_FORMATS } from "../core/report/formats.ts";
import type { Selection } from "../core/runs/selection.ts";
import type { SideInput } from "../core/runs/side.ts";
import { defaultWorkspace, findWorkspace, type Workspace, workspaceAt } from "../core/workspace/workspace.ts";

export interface GlobalOptions {
  workspace?: string;
  json?: boolean;
}

/** How two files become the sides of a comparison. */
export interface SideOptions extends GlobalOptions, Pick<Selection, "caseFrom" | "feedbackFrom"> {
  tools?: string;
  baselineWhere?: Selection["where"];
  candidateWhere?: Selection["where"];
  pair?: HandPair[];
  candidateFile?: string[];
  pack?: string[];
}

/** An action whose function is loaded on demand, and is called with the arguments and then all options. */
// biome-ignore lint/suspicious/noExplicitAny: commander hands over untyped arguments
export function lazily(load: () => Promise<(...args: any[]) => unknown>): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    await (await load())(...this.processedArgs, this.optsWithGlobals());
  };
}

function withSourceOptions(command: Command): Command {
  return command
    .option("--tools <file>", "the tool semantics (default: the workspace's tools.yaml)")
    .option("--case-from <path>", "take each run's case from this field")
    .option("--baseline-where <field=a,b>", "use only the baseline runs with such a value", parseWhere)

    .option(
      "--feedback-from <score[=min]>",
      "a baseline run is truth only if it scores min (default 1)",
      parseScore,
    );
}

export function withBaselineOptions(command: Command): Command {
  return withSourceOptions(command).option(...POLICY_PACK);
}

export function withSideOptions(command: Command): Command {
  return withSourceOptions(command)
    .option("--candidate-where <field=a,b>", "use only the candidate runs with such a value", parseWhere)
    .option("--pair <baseline=candidate>", "pair two cases by hand (repeatable)", repeatable(parsePair));
}

export const POLICY_PACK = [
  "--pack <file>",
  "a policy pack to apply, besides those in the workspace's packs folder (repeatable)",
  repeatable(String),
] as const;

export function withEvidenceOptions(command: Command): Command {
  const help = "a file that is part of the candidate, such as its prompt (repeatable)";
  return withSideOptions(command)
    .option(...POLICY_PACK)
    .option("--candidate-file <file>", help, repeatable(String));
}

export function withReportOptions(command: Command): Command {
  return command
    .addOption(new Option("--format <format>", "write a report of this kind").choices(REPORT_FORMATS))
    .option("--out <file>", "write the report to a file (default format: markdown, or JSON with --json)");
}

/** For a command that may run a program or ask a model. */
export interface BudgetOptions
  extends Partial<
    Record<"maxUsd" | "maxTokens" | "maxCalls" | "maxSeconds" | "concurrency" | "trials", number>
  > {
  unconfined?: boolean;
  yes?: boolean;
}

export function withLimitOptions(command: Command): Command {
  return command
    .option("--max-usd <dollars>", "stop once this much is spent", parseAmount)
    .option("--max-tokens <count>", "stop once this many tokens are used", parseCount)
    .option("--max-calls <count>", "stop after this many requests to the model", parseCount)
    .option("--max-seconds <seconds>", "stop after this long", parseAmount)
    .option("--concurrency <count>", "how many cases run at once (default: 4)", parseCount)
    .option("--yes", "agree to what is sent and run, without being asked");
}

export function withBudgetOptions(command: Command): Command {
  return withLimitOptions(command)
    .option("--trials <count>", "how often a model or agent tries each case", parseCount)
    .option("--unconfined", "run a program with no confinement; it then counts toward no gate");
}

export function budgetOf({ maxUsd, maxTokens, maxCalls, maxSeconds }: BudgetOptions): Budget {
  return { usd: maxUsd, tokens: maxTokens, calls: maxCalls, seconds: maxSeconds };
}

export function sideInputs(
  baseline: string,
  candidate: string,
  options: SideOptions,
): Record<SideName, SideInput> {
  const { caseFrom, feedbackFrom } = options;
  return {
    baseline: { path: baseline, caseFrom, feedbackFrom, where: options.baselineWhere },
    candidate: { path: candidate, caseFrom, where: options.candidateWhere },
  };
}

export function hasSelection({
  caseFrom,
  feedbackFrom,
  baselineWhere,
  candidateWhere,
  pair,
}: SideOptions): boolean {
  return Boolean(caseFrom || feedbackFrom || baselineWhere || candidateWhere || pair);
}

/** The workspace that was named or lies above, if any. A mistyped name must not read as one with no policy. */
export function nearbyWorkspace({ workspace }: GlobalOptions): Workspace | undefined {
  if (workspace === undefined) return findWorkspace(process.cwd());
  if (!existsSync(workspace)) throw new InputError(`${workspaceAt(workspace).dir}: no such workspace`);
  return workspaceAt(workspace);
}

export function workspaceOf(options: GlobalOptions): Workspace {
  return nearbyWorkspace(options) ?? defaultWorkspace();
}

/** For a command that may start a workspace, and so may name a folder that is not there yet. */
export function workspaceToFill(options: GlobalOptions): Workspace {
  return options.workspace === undefined ? workspaceOf(options) : workspaceAt(options.workspace);
}

export function repeatable<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function parseWhole(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function parseCount(text: string): number {
  if (parseWhole(text) === 0) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

function parseAmount(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError("Expected a number above 0.");
  return Number(text);
}

function split(text: string): [string, string] {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError('Expected two parts around "=".');
  return [text.slice(0, at), text.slice(at + 1)];
}

function parseWhere(text: string): Selection["where"] {
  const [field, values] = split(text);
  return { field, values: values.split(",") };
}

function parsePair(text: string): HandPair {
  const [baseline, candidate] = split(text);
  return { baseline, candidate };
}

function parseScore(text: string): Selection["feedbackFrom"] {
  const [score, least] = text.includes("=") ? split(text) : [text, "1"];
  if (!least.trim() || !Number.isFinite(Number(least)))
    throw new InvalidArgumentError('Expected a number after "=".');
  return { score, atLeast: Number(least) };
}
