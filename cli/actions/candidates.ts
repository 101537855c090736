import { InputError } from "../../core/errors.ts";
import { listIdentities } from "../../core/keys/identities.ts";
import { addCheck } from "../../core/promote/add-check.ts";
import { casesBehind } from "../../core/promote/cases-behind.ts";
import { Desk } from "../../core/promote/desk.ts";
import { inboxOf } from "../../core/promote/inbox.ts";
import { type Details, type Origin, register, trustAutomation } from "../../core/promote/register.ts";
import { parseScope } from "../../core/promote/scope.ts";
import { allowShadow } from "../../core/promote/stored/definitions.ts";
import { candidateDetail, candidateLines } from "../../core/promote/view.ts";
import { loadCandidate } from "../../core/replay/candidate.ts";
import { visibleLine } from "../../core/words.ts";
import { SHARED } from "../../core/workspace/workspace.ts";
import { type GlobalOptions, workspaceToFill } from "../options.ts";
import { badge, EXIT, print } from "../output.ts";
import { caseLines, detailLines, listLines } from "../text/promotion.ts";
import { existingWorkspace, type TrustOptions } from "./audit.ts";
import { getConsent } from "./consent.ts";
import { openSite } from "./site.ts";

export async function list(options: TrustOptions & { inbox?: boolean }): Promise<void> {
  using site = openSite(options);
  const desk = await Desk.open(site, new Date());
  const inbox = options.inbox ? inboxOf(desk, listIdentities()) : undefined;
  const candidates = candidateLines(desk).filter(({ id }) => inbox?.includes(id) ?? true);
  print(options, { candidates }, () =>
    candidates.length > 0
      ? listLines(candidates)
      : [inbox ? "Nothing waits for you." : 'No candidates. Add one with "countersign candidate add".'],
  );
}

export async function show(id: string, options: TrustOptions): Promise<void> {
  using site = openSite(options);
  const detail = candidateDetail(await Desk.open(site, new Date()), id);
  print(options, detail, () => detailLines(detail));
}

export async function cases(
  id: string,
  predicate: string,
  options: GlobalOptions & { offset: number; limit: number },
): Promise<void> {
  using site = openSite(options);
  const page = casesBehind(await Desk.open(site, new Date()), id, predicate, options);
  print(options, page, () => caseLines(page));
}

interface AddOptions extends GlobalOptions, Omit<Details, "scope" | "author"> {
  scope?: string[];
  author?: string;
  comparison?: string;
  type: "model" | "prompt" | "agent";
}

export async function add(file: string | undefined, options: AddOptions): Promise<void> {
  const { comparison, type, taskClass, fallback, name, level, shadow, author = onlyPerson() } = options;
  if ((file === undefined) === (comparison === undefined))
    throw new InputError("give a candidate file or --comparison, but not both");
  const details = { taskClass, fallback, name, level, shadow, author, scope: parseScope(options.scope) };
  const origin: Origin =
    comparison === undefined ? { candidate: await loadCandidate(file as string) } : { comparison, type };
  using site = openSite(options, workspaceToFill(options));
  const id = await register(site, origin, details, new Date());
  const detail = candidateDetail(await Desk.open(site, new Date()), id);
  print(options, detail, () => detailLines(detail));
}

function onlyPerson(): string {
  const [name, another] = new Set(listIdentities().map(({ principal }) => principal));
  if (!name || another) throw new InputError("say who wrote this candidate, with --author EMAIL");
  return name;
}

export async function check(
  id: string,
  path: string,
  options: GlobalOptions & { name?: string; baseline?: string; outcomes?: string; byName?: boolean },
): Promise<void> {
  using site = openSite(options);
  const baseline = options.baseline === undefined ? undefined : { path: options.baseline };
  const { outcomes, byName, name } = options;
  const origin =
    outcomes === undefined
      ? { report: { path }, baseline }
      : { set: { path }, outcomes: { path: outcomes }, byName };
  const added = await addCheck(site, id, { ...origin, name }, new Date());
  process.exitCode = added.passed ? EXIT.pass : EXIT.hold;
  print(options, added, () => [
    `${added.passed ? badge("pass") : badge("hold", "FAIL")} ${visibleLine(`${added.name}: ${added.detail}`, 600)}`,
  ]);
}

export async function allow(id: string, options: GlobalOptions & { yes?: boolean }): Promise<void> {
  using site = openSite(options);
  const desk = await Desk.open(site, new Date());
  const { consent } = candidateDetail(desk, id);
  if (consent) {
    await getConsent(consent, options);
    allowShadow(site.store, desk.find(id).history.subject, consent.digest);
  }
  print(options, { allowed: consent ?? null }, () => [
    consent ? "Shadow may run it from the next tick." : "There is nothing to allow.",
  ]);
}

export function trustThisMachine(options: GlobalOptions): void {
  const workspace = existingWorkspace(options);
  print(options, { added: trustAutomation(workspace) }, () => [
    `This machine's automation key is in ${SHARED.signers} of ${workspace.dir}.`,
  ]);
}
