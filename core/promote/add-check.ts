import { parse } from "node:path";
import { InputError } from "../errors.ts";
import { type EvalSetRequest, runEvalSet } from "../evaluate/evalset.ts";
import { readReport } from "../evaluate/report.ts";
import { loadEvaluation, loadScore } from "../evaluate/saved.ts";
import type { OutsideCheck } from "../gate/check.ts";
import type { Source } from "../import/source.ts";
import { readText } from "../workspace/files.ts";
import { advance } from "./advance.ts";
import { goldenCheck, junitCheck } from "./checks.ts";
import { Desk, type Site } from "./desk.ts";
import type { Manifest } from "./events.ts";
import { saveCheck } from "./stored/evidence.ts";

export type CheckOrigin =
  /** JUnit, or with a baseline two score reports. */
  | { report: Source; baseline?: Source }
  | EvalSetRequest
  /** The ids of saved evaluations: an EvalSet's result, or two scores. */
  | { evaluation: string; against?: string };

export async function addCheck(
  site: Site,
  wanted: string,
  origin: CheckOrigin & { name?: string },
  now: Date,
): Promise<OutsideCheck> {
  const { history, evidence } = (await Desk.open(site, now)).find(wanted);
  const { subject, manifest } = history;
  const made = await checkOf(site, manifest, origin);
  const check = { ...made, name: origin.name ?? made.name };
  saveCheck(site.store, subject, check);
  await advance(site, now);
  const hasFailed = evidence.checks.some(
    ({ kind, name, passed }) => !passed && kind === check.kind && name === check.name,
  );
  if (!check.passed || !hasFailed) return check;
  return {
    ...check,
    passed: false,
    detail: `It failed for this candidate before, and that stands. This time: ${check.detail}`,
  };
}

async function checkOf({ store }: Site, manifest: Manifest, origin: CheckOrigin): Promise<OutsideCheck> {
  if ("set" in origin) return (await runEvalSet(origin)).check;
  if ("report" in origin) {
    const {
      baseline,
      report: { path, name = path },
    } = origin;
    if (baseline)
      return goldenCheck(manifest, readReport(baseline.path, baseline.name), readReport(path, name));
    return junitCheck(parse(name).name, readText(path, name), name);
  }
  const { kind, result } = loadEvaluation(store, origin.evaluation);
  if (kind === "evalset") return result.check;
  if (kind === "score" && origin.against)
    return goldenCheck(manifest, loadScore(store, origin.against), result);
  throw new InputError(
    "a check is an EvalSet's result, or a score with its baseline. Drift is only ever an alert",
  );
}
