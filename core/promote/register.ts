import * as z from "zod";
import { InputError } from "../errors.ts";
import { automationSigner } from "../keys/automation.ts";
import { trustKey } from "../ledger/trust.ts";
import type { Candidate } from "../replay/candidate.ts";
import { isReplayed } from "../runs/profile.ts";
import { loadComparison } from "../store/comparisons.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { advance, trustedSigner, UNTRUSTED_AUTOMATION } from "./advance.ts";
import { Desk, type Site } from "./desk.ts";
import { type Manifest, manifestSchema } from "./events.ts";
import { type History, subjectOf } from "./history.ts";
import { levelOfCalls } from "./level.ts";
import { saveDefinition } from "./stored/definitions.ts";

/** What a person says of a candidate. The rest comes from the candidate itself. */
export const detailsSchema = manifestSchema
  .pick({ author: true, taskClass: true, scope: true, fallback: true })
  .extend(manifestSchema.pick({ name: true, level: true, shadow: true }).partial().shape);

export type Details = z.infer<typeof detailsSchema>;

/** One that Countersign can run, or one that is known only by the runs in a saved comparison. */
export type Origin = { candidate: Candidate } | { comparison: string; type: "model" | "prompt" | "agent" };

/** Puts a candidate in the ledger, and moves it as far as its evidence goes. It returns its id. */
export async function register(site: Site, origin: Origin, given: Details, now: Date): Promise<string> {
  const { data: details, error } = detailsSchema.safeParse(given);
  if (error) throw new InputError(z.prettifyError(error));
  let desk = await Desk.open(site, now);
  // The first candidate brings the key in. After that, a key that is missing may have been taken out on purpose.
  if (desk.histories.length === 0 && trustAutomation(site.workspace)) desk = await Desk.open(site, now);

  const own = "candidate" in origin ? describe(origin.candidate) : describeRuns(site, origin);
  const manifest: Manifest = {
    ...own,
    ...details,
    name: details.name ?? own.name.slice(0, 200).toWellFormed(),
    level: Math.max(details.level ?? 0, own.level, levelOfCalls(own.tools, [], desk.situation.rules)),
    shadow: "candidate" in origin ? (details.shadow ?? "local") : "runtime",
  };
  const subject = subjectOf(manifest);
  let history = desk.histories.find((one) => one.subject === subject);
  if (history) requireSame(history, { ...details, shadow: details.shadow && manifest.shadow });
  // Of several registrations the strictest counts, so a second can raise the level.
  if (!history || (details.level ?? 0) > history.manifest.level) {
    const signer = trustedSigner(desk);
    if (!signer) throw new InputError(UNTRUSTED_AUTOMATION);
    const move = {
      body: { kind: "registration", manifest },
      reason: `Registered for ${manifest.taskClass}.`,
    } as const;
    ({ history } = await desk.record(subject, move, signer));
  }
  if ("candidate" in origin) saveDefinition(site.store, subject, origin.candidate);
  await advance(site, now);
  return history.id;
}

function requireSame({ manifest: { fallback, shadow }, authors }: History, details: Details): void {
  if (
    authors.includes(details.author) &&
    details.fallback === fallback &&
    (details.shadow ?? shadow) === shadow
  )
    return;
  throw new InputError(
    `this candidate is registered already, by ${authors.join(" and ")}, with the fallback "${fallback}" and ${shadow} shadow. To add it on this machine, give the same`,
  );
}

/** Lets this machine sign transitions. Its key never counts as a person. */
export function trustAutomation(workspace: Workspace): boolean {
  const { principal, publicKey } = automationSigner();
  return trustKey(workspace, principal, publicKey);
}

type Own = Pick<Manifest, "name" | "digest" | "type" | "level" | "tools">;

function describe({ name, digest, spec, system }: Candidate): Own {
  const tools = "calls" in spec ? [...new Set(spec.calls.map(({ tool }) => tool))] : [];
  return { name, digest, type: system === undefined ? spec.kind : "prompt", level: spec.level ?? 0, tools };
}

function describeRuns({ store }: Site, { comparison, type }: Extract<Origin, { comparison: string }>): Own {
  const { candidate, evidence } = loadComparison(store, comparison).summary;
  if (isReplayed(candidate))
    throw new InputError("this comparison came from a replay. Add its candidate's file instead");
  return {
    name: candidate.models[0] ?? candidate.name,
    digest: evidence.candidate,
    type,
    level: 0,
    tools: [],
  };
}
