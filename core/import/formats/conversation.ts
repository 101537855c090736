import { canonicalJson, isObject, type Json, type JsonObject } from "../../json/exact.ts";
import type { Run } from "../../runs/run.ts";
import { instructionsIn, messagesIn } from "../messages/payload.ts";
import { isMessage, readMessage } from "../messages/read.ts";
import { statusOfStop } from "../messages/stop.ts";
import { holdsOtherCalls } from "../messages/suspects.ts";
import { at, decoded, matches, objectOf, smallFields, textOf, usageOf } from "../values.ts";
import { type Reading, type RunFormat, transcribe } from "./format.ts";
import { FEEDBACK, readScope, STOPPED } from "./labels.ts";

const PROMPTS = [
  "history",
  "traj",
  "trajectory",
  "conversation",
  "contents",
  "input",
  "inputs",
  "request",
  "body",
];
const STATES = ["events", "items", "values", "state"];
const REPLIES = ["response", "output", "outputs", "completion"];

/** Any other record that holds a conversation: a request, with or without its response, or a saved state. */
export const conversation: RunFormat = (record) => {
  if (isMessage(record)) return undefined;
  const prompt = [...PROMPTS, ...STATES].map((key) => messagesIn(record[key])).find(Boolean);
  const reply = replyIn(record, prompt ?? []);
  if (!prompt && reply.length === 0) return undefined;
  return [() => readConversation(record, prompt ?? bareTask(record), reply)];
};

/** A Responses request may give its task as plain text. */
function bareTask(record: JsonObject): Json[] {
  const content = record.input ?? at(record, "request", "input");
  return typeof content === "string" ? [{ role: "user", content }] : [];
}

function readConversation(record: JsonObject, prompt: Json[], reply: Json[]): Reading {
  // A graph's final state repeats what went in.
  const isWhole = reply.some((message) => readMessage(message).role === "user");
  const said = isWhole ? reply : [...prompt, ...reply.filter((message) => at(message, "role") !== "system")];
  const transcript = transcribe([...instructionsIn(record), ...said]);
  const read = transcript.finish();
  const request = objectOf(record.request ?? record.body ?? record);
  const response = objectOf(record.response ?? record);
  const exit = at(record, "info", "exit_status");
  const ending = exit ? (matches(exit, /^submitted$/i) ? "completed" : "truncated") : undefined;
  const run: Run = {
    ...read,
    case: textOf(record.case ?? record.instance_id),
    trial: textOf(record.trial),
    scope: isObject(record.scope) ? readScope(record.scope) : undefined,
    // A provider's response has a `status` too, and its "completed" speaks of one reply only.
    status: STOPPED.find((status) => status === record.status) ?? ending ?? read.status ?? stoppedIn(record),
    feedback: FEEDBACK.find((feedback) => feedback === record.feedback),
    outputValid: record.outputValid === false ? false : undefined,
    model: textOf(response.model ?? request.model ?? response.modelVersion) ?? read.model,
    tools: request.tools,
    usage: usageOf(response.usage ?? response.usageMetadata) ?? read.usage,
    fields: smallFields({ ...record, metadata: decoded(record.metadata) }),
  };
  return { format: transcript.shape ?? "OpenAI Chat", run: flagUnreadCalls(run, record) };
}

/** From a stop reason that stands beside the messages. */
export function stoppedIn({
  stop_reason,
  finish_reason,
  stopReason,
  finishReason,
}: JsonObject): Run["status"] {
  return statusOfStop(textOf(stop_reason ?? finish_reason ?? stopReason ?? finishReason));
}

/** The response that a log keeps beside a request, unless the request's messages already end with it. */
export function replyIn(record: JsonObject, prompt: Json[]): Json[] {
  const { choices, candidates } = record;
  const beside = REPLIES.map((key) =>
    key.startsWith("output") ? record[key] : responseIn(record[key]),
  ).find((value) => typeof value === "object" && messagesIn(value));
  if (!beside && !choices && !candidates) return [];
  const { object, status, stopReason } = record;
  const reply = messagesIn({ choices, candidates, output: beside, object, status, stopReason }) ?? [];
  const partsOf = (message: Json | undefined) =>
    isObject(message) && canonicalJson(readMessage(message).parts);
  const last = reply.at(-1);
  if (partsOf(last) !== partsOf(prompt.at(-1))) return reply;
  // Only the copy may say that the reply was cut short.
  const finish_reason = isObject(last) ? readMessage(last).stop : undefined;
  return statusOfStop(finish_reason) ? [{ role: "assistant", partial: true, finish_reason }] : [];
}

/** A response may be kept as text. So may a structured answer, which is no message for having a `role`. */
function responseIn(kept: Json | undefined): Json | undefined {
  const value = decoded(kept);
  const isReply = (message: Json): boolean =>
    matches(at(message, "role") ?? "assistant", /^(?:assistant|model|ai)$/i);
  return messagesIn(value)?.some(isReply) ? value : undefined;
}

/** A run must not hide calls in its other fields. */
export function flagUnreadCalls(run: Run, rest: JsonObject): Run {
  if (run.flaws || !holdsOtherCalls(rest, run.calls)) return run;
  return { ...run, flaws: ["the run holds calls outside its messages, which were not understood"] };
}
