import { InputError } from "../../errors.ts";
import type { Json, JsonObject } from "../../json/exact.ts";
import { instructionsIn } from "../messages/payload.ts";
import { holdsCalls } from "../messages/suspects.ts";
import { at, numberOf, textOf, usageOf } from "../values.ts";
import { flagUnreadCalls, replyIn, stoppedIn } from "./conversation.ts";
import { type Reading, type RunFormat, transcribe } from "./format.ts";
import { FEEDBACK, readScope, STOPPED } from "./labels.ts";

/** Any object with a list of `messages`, which takes in the request bodies of most providers. */
export const native: RunFormat = (record) =>
  Array.isArray(record.messages) ? [() => readNative(record, record.messages as Json[])] : undefined;

function readNative(record: JsonObject, messages: Json[]): Reading {
  const { messages: _, case: name, trial, scope, status, feedback, outputValid, model, ...rest } = record;
  const { tools, input, output, usage, costUsd, latencyMs, startedAt, evals, snapshot, ...others } = rest;
  const { system, response, choices, toolConfig, functions, ...fields } = others;
  // `output` is the run's answer, unless it is a last reply that makes calls.
  const beside = { response, choices, completion: fields.completion };
  const reply = replyIn({ ...beside, output: holdsCalls(output) ? output : undefined }, messages);
  const transcript = transcribe([...instructionsIn({ system }), ...messages, ...reply]);
  const read = transcript.finish();
  const run = {
    ...read,
    case: textOf(name),
    trial: textOf(trial),
    scope: readScope(scope),
    status: oneOf("status", status, ["completed", ...STOPPED] as const) ?? read.status ?? stoppedIn(fields),
    feedback: oneOf("feedback", feedback, FEEDBACK),
    outputValid: oneOf("outputValid", outputValid, [true, false]),
    model: textOf(model ?? fields.modelId) ?? read.model,
    tools: tools ?? functions ?? at(toolConfig, "tools"),
    input,
    output,
    usage: usageOf(usage ?? at(response, "usage")) ?? read.usage,
    costUsd: numberOf(costUsd),
    latencyMs: numberOf(latencyMs),
    startedAt: textOf(startedAt),
    evals,
    snapshot,
    fields: Object.keys(fields).length > 0 ? fields : undefined,
  };
  return { format: transcript.shape ?? "native", run: flagUnreadCalls(run, { ...fields, output, response }) };
}

function oneOf<T>(field: string, value: Json | undefined, allowed: readonly T[]): T | undefined {
  if (value === undefined || value === null) return undefined;
  if (allowed.includes(value as T)) return value as T;
  const found = JSON.stringify(value).slice(0, 60);
  throw new InputError(`${field} is ${found}, but must be one of ${allowed.join(", ")}`);
}
