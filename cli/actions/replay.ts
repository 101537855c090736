import { InputError } from "../../core/errors.ts";
import { loadCandidate, scriptCandidate } from "../../core/replay/candidate.ts";
import { replayScript } from "../../core/replay/interpreted/replay-files.ts";
import { nearbyWorkspace, type SideOptions, sideInputs } from "../options.ts";
import { packSpecs } from "./compare-files.ts";
import { printCompared, tallied } from "./print-compared.ts";
import type { SittingOptions } from "./replays.ts";
import { semanticsFor } from "./semantics.ts";

export interface ReplayOptions extends SideOptions, SittingOptions {
  script?: string;
  noise?: string;
  perTurn?: boolean;
  save?: boolean;
}

export async function replay(
  baseline: string,
  file: string | undefined,
  options: ReplayOptions,
): Promise<void> {
  const { script, save, format, out, trials, noise, trialBatch, perTurn } = options;
  if ((file === undefined) === (script === undefined))
    throw new InputError("name either a candidate file or a --script");
  const candidate = script === undefined ? await loadCandidate(String(file)) : scriptCandidate(script);
  const input = sideInputs(baseline, baseline, options).baseline;
  if (!candidate.script || save || format || out || trials || noise || trialBatch)
    return (await import("./replays.ts")).start(input, candidate, options);

  const workspace = nearbyWorkspace(options);
  const packs = await packSpecs(workspace, options.pack);
  const rulebook = { ...semanticsFor(options.tools, workspace).spec, packs };
  const compared = await replayScript(input, candidate.script, rulebook, perTurn);
  return printCompared(tallied(compared, packs.length > 0), options);
}
