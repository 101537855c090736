import { InputError } from "../../core/errors.ts";
import type { Digest } from "../../core/json/digest.ts";
import { readLedger } from "../../core/ledger/ledger.ts";
import { checkEvidence } from "../../core/ledger/standing.ts";
import { loadTrust, type Trust } from "../../core/ledger/trust.ts";
import { trustedPacks } from "../../core/policy/files.ts";
import { loadCandidate } from "../../core/replay/candidate.ts";
import { compareSides } from "../../core/review/compare-sides.ts";
import { readPack } from "../../core/review/pack.ts";
import { isReplayed } from "../../core/runs/profile.ts";
import { NO_SEMANTICS, parseSemantics } from "../../core/semantics/semantics.ts";
import type { ComparisonRequest, Recipe } from "../../core/store/comparisons.ts";
import type { SideSummary } from "../../core/store/sides.ts";
import { Store } from "../../core/store/store.ts";
import { toolsPath } from "../../core/workspace/tools.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { hasSelection, type SideOptions, workspaceOf } from "../options.ts";
import { EXIT, print, warnOfProblems } from "../output.ts";
import { checkLines } from "../text/ledger.ts";
import { existingWorkspace, type TrustOptions } from "./audit.ts";
import { fileDigest, importSides } from "./save.ts";

type CheckOptions = SideOptions & TrustOptions;

/** Compares the runs again in a scratch store, so that nothing kept on this machine has a say. */
export async function check(
  first: string,
  candidate: string | undefined,
  options: CheckOptions,
): Promise<void> {
  if (process.env.CI && options.trustedRef === undefined) {
    throw new InputError(
      "in CI, check needs --trusted-ref, such as origin/main: a branch must not vouch for itself",
    );
  }
  const workspace = options.workspace === undefined ? workspaceOf(options) : existingWorkspace(options);
  const trust = await loadTrust(workspace, options.trustedRef);
  const tools = await trustedTools(trust, workspace, options.tools);
  const packs = await trustedPacks(workspace, trust, options.pack);
  using store = new Store();
  const request: ComparisonRequest =
    candidate === undefined
      ? await fromPack(store, first, options)
      : await importSides(store, first, candidate, options, { tools: tools ?? NO_SEMANTICS, packs });
  // A pack's own semantics and policy packs count only where nothing is anchored and the workspace has none.
  request.tools = tools ?? (trust.anchored ? NO_SEMANTICS : request.tools);
  if (trust.anchored || packs.length > 0) request.packs = packs;

  const { id, verdict, counts, evidence, ...sides } = await compareSides(store, request, new Date());
  const { candidateFile } = options;
  const isStale =
    !!candidateFile &&
    candidate === undefined &&
    !(await isMadeWith(candidateFile, request, sides.candidate));
  const answer = checkEvidence({
    ledger: await readLedger(workspace, trust),
    trust,
    evidence,
    verdict,
    isStale,
  });
  const isOnlyUnverifiable = verdict === "unverifiable" && !answer.rejection && !isStale;
  process.exitCode = answer.ok ? EXIT.pass : isOnlyUnverifiable ? EXIT.unverifiable : EXIT.hold;
  for (const side of [sides.baseline, sides.candidate]) warnOfProblems(side.problems, side.unreadable);
  print(options, { ...answer, verdict, counts, id, evidence }, () => checkLines(answer, counts));
}

async function trustedTools(trust: Trust, workspace: Workspace, named?: string): Promise<string | undefined> {
  const path = named ?? toolsPath(workspace);
  const where = trust.anchor ? `${path} in ${trust.anchor.ref}` : path;
  const text = await trust.readTrusted(path);
  if (text === undefined && named !== undefined) throw new InputError(`${where}: no such file`);
  return text === undefined ? undefined : parseSemantics(text, where).text;
}

async function fromPack(store: Store, path: string, options: CheckOptions): Promise<ComparisonRequest> {
  if (hasSelection(options)) {
    throw new InputError(
      "a pack's runs are already selected and paired, so those options do not apply to it",
    );
  }
  const { request } = await readPack(store, { path });
  return request;
}

/** A pack's runs are evidence only for the files that it was made with. A replay's are its candidate file. */
async function isMadeWith(files: string[], { candidateFiles }: Recipe, side: SideSummary): Promise<boolean> {
  const digestOf = async (path: string) => (isReplayed(side) ? await pinnedDigest(path) : fileDigest(path));
  const digests = await Promise.all(files.map(digestOf));
  return digests.sort().join() === candidateFiles.toSorted().join();
}

async function pinnedDigest(path: string): Promise<Digest> {
  const { spec, digest } = await loadCandidate(path);
  if ("command" in spec && spec.commit === undefined)
    throw new InputError(
      `${path}: with no "commit", a program is another candidate at each commit. Name the one that was replayed`,
    );
  return digest;
}
