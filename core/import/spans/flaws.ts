import { holdsMask, isMasked } from "../arguments.ts";
import { textIn } from "../messages/entry.ts";
import { asksForTools } from "../messages/stop.ts";
import { holdsCalls, RESULTS_IN_TEXT, textLooksLikeResult } from "../messages/suspects.ts";
import { LOST_REQUEST, REDACTED } from "../transcript.ts";
import { decoded, matches } from "../values.ts";
import type { Draft } from "./calls.ts";
import type { Steps } from "./steps.ts";
import type { Node } from "./tree.ts";

/** How many attributes, and how many events, the OpenTelemetry SDKs keep on a span unless told otherwise. */
const DEFAULT_CAP = 128;

/** Every reason to think that a trace shows less than what happened. */
export function* flawsOf(nodes: Node[], steps: Steps, drafts: Draft[]): Generator<string> {
  if (nodes.some(lostContent))
    yield `a span dropped attributes or events, as happens past the cap of ${DEFAULT_CAP}`;
  if (hasLostSpans(nodes, steps)) yield "a span's parent is missing, so calls may be missing too";
  const ids = new Set(nodes.map(({ span }) => span.id));
  if (nodes.some(({ span }) => span.children?.some((id) => !ids.has(id))))
    yield "the export lists steps that it does not hold, so calls may be missing";
  const strange = strangeToolSpan(nodes);
  if (strange)
    yield `the span "${strange.span.name?.slice(0, 60)}" looks like a tool call, but was not understood`;
  if (drafts.some((draft) => draft.tool === "")) yield "a tool call has no name";
  if (drafts.some(({ args = "", result = "" }) => holdsMask(args) || isMasked(result))) yield REDACTED;
  const turns = new Set(drafts.map((draft) => Math.floor(draft.after)));
  for (const { prompt, reply, stop, index } of steps.replies) {
    for (const entry of [...prompt, ...reply]) {
      if (isMasked(textIn(entry))) yield REDACTED;
      if (drafts.length === 0 && entry.role === "user" && textLooksLikeResult(textIn(entry)))
        yield RESULTS_IN_TEXT;
    }
    // A prompt's doubtful parts repeat a reply's, or are examples in its instructions.
    const doubted = [...reply, ...prompt.filter((entry) => entry.role === "user")].flatMap(
      (entry) => entry.parts,
    );
    for (const part of doubted) if (part.kind === "flaw") yield part.cause;
    if (asksForTools(stop) && !turns.has(index)) yield LOST_REQUEST;
  }
  if (
    steps.tools.length === 0 &&
    steps.replies.some((reply) => !reply.node.failed && !showsItsCalls(reply))
  ) {
    yield "neither tool spans nor the model's replies were recorded, so any calls are unknown";
  }
  if (
    drafts.length === 0 &&
    nodes.some(({ facts }) => facts.some(({ output }) => holdsCalls(decoded(output)))) &&
    !hasHistory(steps)
  ) {
    yield "a span's output holds calls that no model or tool span shows";
  }
}

/** A model's text is its whole reply if it stopped there. An agent's is only the last word of many. */
function showsItsCalls({ node, reply, isReplyWhole }: Steps["replies"][number]): boolean {
  return reply.length > 0 && (node.kind === "model" || isReplyWhole);
}

function hasHistory({ replies }: Steps): boolean {
  return replies.some(({ prompt }) =>
    prompt.some((entry) => entry.parts.some((part) => part.kind === "call")),
  );
}

function lostContent(node: Node): boolean {
  const { dropped, attributes = {}, events = [] } = node.span;
  const isFull = Object.keys(attributes).length === DEFAULT_CAP;
  // The attributes that went may be the very ones that said what the span was.
  const matters = node.facts.length > 0 || Object.keys(attributes).length >= DEFAULT_CAP;
  return matters && (dropped === undefined ? isFull || events.length === DEFAULT_CAP : dropped > 0);
}

/**
 * A span is exported when it ends, after its children. One missing parent above all the work is just the
 * caller's, in another service. Any other may mean a span that was lost, or a run that was cut off.
 */
function hasLostSpans(nodes: Node[], { replies }: Steps): boolean {
  const isWork = (node: Node) => node.kind === "model" || node.kind === "tool";
  const working = new Set<Node | undefined>();
  for (const node of nodes.toReversed())
    if (isWork(node) || working.has(node)) working.add(node).add(node.parent);
  const tops = nodes.filter((node) => !node.parent && node.span.id !== undefined);
  const orphans = tops.filter((node) => node.span.parent !== undefined);
  if (orphans.some(isWork)) return true;
  if (orphans.some((node) => working.has(node)) && tops.filter((node) => working.has(node)).length > 1)
    return true;
  // Other traffic may hang from a lost tool span, which matters unless the replies show every call anyway.
  const isCovered = replies.length > 0 && replies.every((reply) => reply.isReplyWhole);
  return !isCovered && orphans.length > 0 && new Set(tops.map((node) => node.span.parent)).size > 1;
}

/** A span that seems to be a tool call in a vocabulary that we don't know, and is no part of one that we read. */
export function strangeToolSpan(nodes: Node[]): Node | undefined {
  return unreadSpans(nodes).find(looksLikeTool);
}

/** Those of no known kind that are neither within a tool call nor around one. */
export function unreadSpans(nodes: Node[]): Node[] {
  const covered = new Set<Node | undefined>();
  for (const node of nodes)
    if (node.kind === "tool" || (node.parent && covered.has(node.parent))) covered.add(node);
  for (const node of nodes.toReversed()) if (covered.has(node)) covered.add(node.parent);
  return nodes.filter((node) => !node.kind && !covered.has(node));
}

function looksLikeTool({ span: { name = "", attributes = {} } }: Node): boolean {
  if (
    /^(?:execute_tool|running tool:|tools\/call|tool[.: ]|(?:call|run|invoke)[_. ]tool\b)|[._]tool(?:[._]?call)?$/i.test(
      name,
    )
  )
    return true;
  return Object.entries(attributes).some(
    ([key, value]) =>
      /(?:^|[._])tool[._]?(?:name|call[._]|args|input)/i.test(key) ||
      (/(?:type|kind)$/i.test(key) && matches(value, /^"?tool(?:_call)?"?$/i)),
  );
}
