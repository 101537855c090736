import { isObject, type Json, type JsonObject } from "../../json/exact.ts";
import type { Container, Facts, Span } from "../spans/span.ts";
import { at, listOf, numberOf, objectOf, smallFields, textOf, timeOf, usageOf } from "../values.ts";
import { recordsIn } from "./common.ts";

const KINDS = new Map<unknown, Facts["kind"]>([
  ["llm", "model"],
  ["tool", "tool"],
  ["embedding", "other"],
]);

/** What LangSmith calls a run is a span. An ingestion log gives each as a post and a patch, which share an id. */
export const langSmith: Container = {
  name: "LangSmith",
  spans(record) {
    const isRun = record.id && (record.run_type || (record.dotted_order && record.trace_id));
    return isRun ? readRun(record, undefined) : undefined;
  },
};

function readRun(run: JsonObject, above: Span | undefined): Span[] {
  const parent = textOf(run.parent_run_id) ?? above?.id;
  const rootInOrder = /Z([\w-]+)/.exec(textOf(run.dotted_order) ?? "")?.[1];
  const metadata = objectOf(at(run, "extra", "metadata"));
  const parameters = objectOf(at(run, "extra", "invocation_params"));
  const scores = Object.entries(objectOf(run.feedback_stats)).map(([name, stats]) => [
    name,
    at(stats, "avg"),
  ]);
  const span: Span = {
    trace: textOf(run.trace_id) ?? above?.trace ?? rootInOrder ?? parent ?? textOf(run.id),
    id: textOf(run.id),
    parent,
    children: listOf(run.child_run_ids).filter((id) => typeof id === "string"),
    name: textOf(run.name),
    start: timeOf(run.start_time),
    end: timeOf(run.end_time),
    failed: !!run.error,
    attributes: run.reference_example_id ? { "countersign.case": run.reference_example_id } : undefined,
    facts: {
      kind: KINDS.get(run.run_type),
      callId: textOf(at(run, "extra", "tool_call_id")),
      input: run.run_type === "tool" ? argumentsIn(run.inputs) : (run.inputs ?? undefined),
      output: sole(run.outputs, "output") ?? run.outputs ?? undefined,
      model: textOf(metadata.ls_model_name ?? parameters.model ?? parameters.model_name),
      tools: parameters.tools,
      usage: run.total_tokens ? usageOf(run) : usageOf(at(run.outputs, "usage_metadata")),
      cost: numberOf(run.total_cost),
    },
    fields: parent ? undefined : smallFields({ metadata, tags: run.tags }),
    scores: parent ? undefined : Object.fromEntries(scores),
  };
  return [span, ...recordsIn(run.child_runs, "child_runs").flatMap((child) => readRun(child, span))];
}

/** LangChain wraps all of a tool's arguments, as text, in `input`. A tool may also have one argument of that name. */
function argumentsIn(inputs: Json | undefined): Json | undefined {
  const input = sole(inputs, "input");
  if (typeof input === "string" && /^\s*\{/.test(input)) return input;
  // Hidden inputs are sent as an empty object.
  return isObject(inputs) && Object.keys(inputs).length > 0 ? inputs : undefined;
}

function sole(holder: Json | undefined, key: string): Json | undefined {
  return isObject(holder) && Object.keys(holder).length === 1 ? holder[key] : undefined;
}
