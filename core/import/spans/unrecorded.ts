import { textIn } from "../messages/entry.ts";
import { calledIn, textLooksLikeResult } from "../messages/suspects.ts";
import type { Draft } from "./calls.ts";
import { unreadSpans } from "./flaws.ts";
import type { Steps } from "./steps.ts";
import { isStep, type Node } from "./tree.ts";

/** What ran but is no call, and might be a tool. Only its name can give that away, so the names are kept. */
export function unrecordedIn(nodes: Node[], steps: Steps, drafts: Draft[]): string[] | undefined {
  const names = new Set([...plainSpans(nodes, drafts), ...runAsCode(steps, drafts)]);
  return names.size > 0 ? [...names].sort() : undefined;
}

/** Most spans that are no tool have spaces, a long dotted path or an HTTP method for a name. */
const TOOL_LIKE = /^(?![A-Z]+$)[\w-]{1,64}(?:\.[\w-]{1,64})?$/;

/** One that a call accounts for is left out, and so is one around a model call, which is a step of the agent. */
function plainSpans(nodes: Node[], drafts: Draft[]): string[] {
  const around = new Set<Node | undefined>();
  for (const node of nodes.toReversed()) if (isStep(node) || around.has(node)) around.add(node.parent);
  const unrun = Map.groupBy(
    drafts.filter(({ execution }) => !execution),
    ({ tool }) => tool,
  );
  return unreadSpans(nodes)
    .filter((node) => node.parent?.span.name !== node.span.name && !around.has(node))
    .flatMap(({ span: { name = "" } }) => (!TOOL_LIKE.test(name) || unrun.get(name)?.pop() ? [] : name));
}

/** An agent that acts by writing code may call tools that have no spans. */
function runAsCode({ replies }: Steps, drafts: Draft[]): string[] {
  const prompts = replies.values().flatMap(({ prompt }) => prompt);
  if (!prompts.some((entry) => entry.role !== "assistant" && textLooksLikeResult(textIn(entry)))) return [];
  const recorded = new Set(drafts.map(({ tool }) => tool));
  return replies
    .flatMap(({ reply }) => reply.flatMap((entry) => calledIn(textIn(entry))))
    .filter((name) => !recorded.has(name));
}
