import { readPolicyPack, workspacePacks } from "../../core/policy/files.ts";
import { checkRuns, flipReport, type RecordedCall, type Ruling } from "../../core/policy/review.ts";
import { readRuns } from "../../core/runs/read-runs.ts";
import { compileRules, type Rules } from "../../core/semantics/rules.ts";
import { storedRuns } from "../../core/store/sides.ts";
import { plural, visibleLine } from "../../core/words.ts";
import { type GlobalOptions, nearbyWorkspace } from "../options.ts";
import { badge, EXIT, print } from "../output.ts";
import { semanticsFor } from "./semantics.ts";
import { openSite } from "./site.ts";

type Options = GlobalOptions & { tools?: string };

function rulesOf(options: Options): Rules {
  return compileRules(semanticsFor(options.tools, nearbyWorkspace(options)).spec);
}

function callText({ case: name = "a run", trial, call, tool }: RecordedCall): string {
  return `${name}${trial === undefined ? "" : `, trial ${trial}`}, call ${call} (${tool})`;
}

export async function check(path: string, options: Options & { pack?: string[] }): Promise<void> {
  const packs = workspacePacks(nearbyWorkspace(options), options.pack);
  const result = await checkRuns(readRuns({ path }), packs, rulesOf(options));
  const { verdict, counts, calls } = result;
  process.exitCode = EXIT[verdict];
  print(options, result, () => [
    `${badge(verdict)} ${plural(counts.hold, "run")} broke a rule, ${counts.unverifiable} could not be checked, and ${counts.pass} kept to the packs.`,
    ...calls.flatMap((one) =>
      [
        ...one.applied
          .filter(({ decision }) => decision !== "allow")
          .map(({ decision, rule }) => `${decision} by ${rule}`),
        ...one.unevaluated.map(({ rule, problem }) => `${rule} could not be evaluated: ${problem}`),
      ].map((what) => visibleLine(`  ${callText(one)}: ${what}`, 400)),
    ),
  ]);
}

export async function flips(
  old: string,
  next: string,
  path: string | undefined,
  options: Options & { limit: number },
): Promise<void> {
  const packs = { before: [readPolicyPack(old).text], after: [readPolicyPack(next).text] };
  using site = path === undefined ? openSite(options) : undefined;
  const runs = site ? storedRuns(site.store) : readRuns({ path: String(path) });
  const report = await flipReport(runs, packs, rulesOf(options), options.limit);
  const flipped = report.groups.reduce((sum, { count }) => sum + count, 0);
  const ruling = ({ decision, rule = "no rule" }: Ruling): string => `${decision} (${rule})`;
  print(options, report, () => [
    `${flipped} of ${plural(report.calls, "call")} in ${plural(report.runs, "run")} would be decided differently.`,
    ...report.groups
      .flatMap(({ from, to, count, calls }) => [
        `${plural(count, "call")} from ${ruling(from)} to ${ruling(to)}`,
        ...calls.map((one) => `  ${callText(one)} ${one.args ?? ""}`),
      ])
      .map((line) => visibleLine(line)),
  ]);
}
