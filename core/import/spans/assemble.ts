import type { JsonObject } from "../../json/exact.ts";
import type { Run, Usage } from "../../runs/run.ts";
import { checkValueCount } from "../arguments.ts";
import { asksForTools, endsOnFinalCall, isNaturalStop, statusOfStop } from "../messages/stop.ts";
import { decoded, isEmpty, isoTime, smallFields, sumOf, textOf, totalUsage } from "../values.ts";
import { type Draft, draftsOf } from "./calls.ts";
import { dialogueOf } from "./dialogue.ts";
import { flawsOf, strangeToolSpan } from "./flaws.ts";
import { learnFromPrompts } from "./prompts.ts";
import type { Span } from "./span.ts";
import { type Reply, type Steps, stepsOf } from "./steps.ts";
import { timelineOf } from "./timeline.ts";
import { fact, isStep, type Node, treeOf } from "./tree.ts";
import { unrecordedIn } from "./unrecorded.ts";

/** The run that one trace's spans record, or undefined where they show no agent, as with a health check. */
export function assembleTrace(spans: Span[]): { run: Run; vocabularies: string[] } | undefined {
  const nodes = treeOf(spans);
  if (!nodes.some(isStep)) {
    // With nothing finer recorded, a span that has an input or an output stands for the whole agent.
    const whole = nodes.find((node) => !node.kind && (fact(node, "input") || fact(node, "output")));
    if (whole) whole.kind = "agent";
    else if (!strangeToolSpan(nodes)) return undefined;
  }
  const steps = stepsOf(nodes);
  const drafts = draftsOf(steps);
  const flaws = new Set<string>();
  learnFromPrompts(drafts, steps.replies, flaws);
  checkValueCount(drafts);
  for (const flaw of flawsOf(nodes, steps, drafts)) flaws.add(flaw);
  const timeline = timelineOf(dialogueOf(steps.replies, nodes), drafts);
  const run: Run = {
    ...timeline,
    ...labelsOf(nodes),
    ...totalsOf(steps.replies, nodes),
    status: statusOf(nodes, steps, drafts) ?? (endsOnFinalCall(timeline) ? "completed" : undefined),
    unrecorded: unrecordedIn(nodes, steps, drafts),
    flaws: flaws.size > 0 ? [...flaws] : undefined,
  };
  return {
    run,
    vocabularies: [...new Set(nodes.filter(isStep).flatMap((node) => node.vocabularies))].sort(),
  };
}

function statusOf(nodes: Node[], { replies }: Steps, drafts: Draft[]): Run["status"] {
  const last = replies.findLast((reply) => !reply.scope);
  const around: Node[] = [];
  for (let node = last?.node; node; node = node.parent) around.push(node);
  const outer = [...around, ...nodes.filter((node) => !node.parent && node.kind === "agent")];
  if (outer.some((node) => node.failed)) return "failed";
  // A platform may hold a span that has begun but not ended.
  if (outer.some(({ span }) => span.start !== undefined && !span.end)) return "truncated";
  if (!last) return undefined;
  const stopped = statusOfStop(last.stop);
  if (stopped || asksForTools(last.stop) || drafts.some((draft) => draft.after >= last.index && !draft.agent))
    return stopped;
  const isInAgent = last.node.kind === "model" && around.some((node) => node.kind === "agent");
  return isNaturalStop(last.stop) || isInAgent ? "completed" : undefined;
}

/** Spans above the model calls repeat their sums, so these count only where the model calls give none. */
function totalsOf(
  replies: Reply[],
  nodes: Node[],
): Pick<Run, "model" | "tools" | "usage" | "costUsd" | "startedAt" | "latencyMs"> {
  const own = replies.map((reply) => reply.node);
  const agents = nodes.filter((node) => node.kind === "agent");
  const main = [...replies.filter((reply) => !reply.scope).map((reply) => reply.node), ...agents];
  const first = <K extends "model" | "tools" | "usage" | "cost">(among: Node[], key: K) =>
    among.map((node) => fact(node, key)).find(Boolean);
  const usageIn = (reply: Reply): Usage | undefined =>
    fact(reply.node, "usage") ?? totalUsage(reply.reply.map((entry) => entry.usage));
  const start = nodes.reduce((earliest, { span }) => Math.min(earliest, span.start ?? Infinity), Infinity);
  const end = nodes.reduce((latest, { span }) => Math.max(latest, span.end ?? 0), 0);
  return {
    model: first(main, "model"),
    tools: decoded(first(main, "tools")),
    usage: totalUsage(replies.map(usageIn)) ?? first(agents, "usage"),
    costUsd: sumOf(own.map((node) => fact(node, "cost"))) ?? first(agents, "cost"),
    startedAt: isoTime(start),
    latencyMs: end >= start ? Math.round(end - start) : undefined,
  };
}

/** Attributes that name the task. A trace's or a session's id never does, as it differs on the other side. */
const CASE_ATTRIBUTES = ["countersign.case", "ai.telemetry.metadata.case", "langfuse.experiment.item.id"];

/** Attributes that hold content or counts, which the run has in their own places. */
const NOT_METADATA =
  /^(?:(?:in|out)put\.|llm\.|code\.|logfire\.)|messages|usage|prompt|response|instructions|definitions|entity\./;

const SCOPE_PREFIX = "countersign.scope.";

/** From attributes such as `countersign.scope.tenant`. Spans that disagree give a value that matches neither. */
export function scopeOf(spans: Span[]): Run["scope"] {
  const values = new Map<string, Set<string | undefined>>();
  for (const { fields, attributes } of spans) {
    for (const [key, value] of Object.entries({ ...fields, ...attributes })) {
      if (key.startsWith(SCOPE_PREFIX)) values.set(key, (values.get(key) ?? new Set()).add(textOf(value)));
    }
  }
  const scope = [...values].map(([key, all]) => [
    key.slice(SCOPE_PREFIX.length),
    [...all].sort().join(" + "),
  ]);
  return scope.length > 0 ? Object.fromEntries(scope) : undefined;
}

function labelsOf(nodes: Node[]): Pick<Run, "case" | "trial" | "scope" | "evals" | "fields"> {
  const stated = (keys: string[]) =>
    textOf(
      nodes
        .flatMap(({ span }) => keys.map((key) => span.attributes?.[key] ?? span.fields?.[key]))
        .find((value) => value != null),
    );
  const outer = [
    nodes.find(isStep),
    ...nodes
      .filter((node) => !node.parent)
      .slice(0, 4)
      .reverse(),
  ].flatMap((node) => node?.span ?? []);
  const fields: JsonObject = {
    traceId: nodes[0]?.span.trace,
    name: outer.findLast((span) => span.name)?.name,
  };
  for (const span of outer) {
    const attributes = Object.entries(span.attributes ?? {}).filter(([key]) => !NOT_METADATA.test(key));
    Object.assign(
      fields,
      smallFields(
        Object.fromEntries(
          attributes.map(([key, value]) => [key, key === "metadata" ? decoded(value) : value]),
        ),
      ),
      span.fields,
    );
  }
  const evals = Object.fromEntries(nodes.flatMap(({ span }) => Object.entries(span.scores ?? {})));
  return {
    case: stated(CASE_ATTRIBUTES),
    trial: stated(["countersign.trial"]),
    scope: scopeOf(nodes.map(({ span }) => span)),
    evals: isEmpty(evals) ? undefined : evals,
    fields,
  };
}
