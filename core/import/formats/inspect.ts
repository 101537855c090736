import { InputError } from "../../errors.ts";
import { isObject, type Json, type JsonObject } from "../../json/exact.ts";
import type { Run } from "../../runs/run.ts";
import { callPart, type Entry, resultPart } from "../messages/entry.ts";
import { readMessage } from "../messages/read.ts";
import { statusOfStop } from "../messages/stop.ts";
import { Transcript } from "../transcript.ts";
import {
  at,
  listOf,
  matches,
  millisecondsOf,
  objectOf,
  objectsIn,
  smallFields,
  textOf,
  totalUsage,
  usageOf,
} from "../values.ts";
import type { Reading, RunFormat } from "./format.ts";

export const inspect: RunFormat = (record) => {
  const isSample = record.epoch !== undefined && record.target !== undefined && record.messages;
  if (!isSample && !(isObject(record.eval) && record.version !== undefined)) return undefined;
  const samples = isSample ? [record] : listOf(record.samples);
  return samples.map((sample) => () => readSample(objectOf(sample), objectOf(record.eval)));
};

function readSample(stored: JsonObject, task: JsonObject): Reading {
  if (!Array.isArray(stored.messages)) throw new InputError("a sample has no messages");
  const sample = resolve(stored, objectOf(stored.attachments)) as JsonObject;
  const events = solverEvents(objectsIn(sample.events));
  const read = transcribeSample(listOf(sample.messages).map(readMessage), events).finish();
  const stop = textOf(at(listOf(at(sample, "output", "choices"))[0], "stop_reason"));
  const isOver = sample.total_time != null || sample.scores != null;
  const run: Run = {
    ...read,
    case: textOf(sample.id),
    trial: textOf(sample.epoch),
    status: sample.error
      ? "failed"
      : sample.limit
        ? "truncated"
        : (statusOfStop(stop) ?? (isOver ? "completed" : undefined)),
    unrecorded: retriedTools(sample),
    model: textOf(task.model) ?? read.model,
    tools: events.find((event) => event.event === "model")?.tools,
    usage: totalUsage(Object.values(objectOf(sample.model_usage)).map(usageOf)),
    latencyMs: millisecondsOf(sample.total_time),
    evals: isObject(sample.scores) ? scoresOf(sample.scores) : undefined,
    fields: smallFields({ task: task.task, id: sample.id, target: sample.target, metadata: sample.metadata }),
  };
  return { format: "Inspect", run };
}

/** A sample that was run again keeps only the events of its earlier attempts, whose calls really ran. */
function retriedTools({ error_retries }: JsonObject): string[] | undefined {
  const events = objectsIn(error_retries).flatMap(({ events }) => solverEvents(objectsIn(events)));
  const tools = new Set(events.flatMap((event) => (event.event === "tool" && textOf(event.function)) || []));
  return tools.size > 0 ? [...tools].sort() : undefined;
}

/** Long texts are stored once, and referred to by their hash. */
function resolve(value: Json, attachments: JsonObject): Json {
  if (typeof value === "string" && value.startsWith("attachment://")) {
    return attachments[value.slice("attachment://".length)] ?? value;
  }
  if (Array.isArray(value)) return value.map((item) => resolve(item, attachments));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, resolve(item ?? null, attachments)]),
  );
}

/** Every event but the scorers', each with the name of the agent that it lies in. */
function solverEvents(events: JsonObject[]): JsonObject[] {
  const spans = new Map<Json | undefined, { agent?: Json; isScoring?: boolean }>();
  const flatten = (event: JsonObject): JsonObject[] => [event, ...objectsIn(event.events).flatMap(flatten)];
  return events.flatMap(flatten).flatMap((event) => {
    if (event.event === "span_begin") {
      const parent = spans.get(event.parent_id);
      const agent = event.type === "agent" ? event.name : parent?.agent;
      spans.set(event.id, { agent, isScoring: parent?.isScoring || matches(event.type, /^scorer/) });
    }
    const span = spans.get(event.span_id);
    return span?.isScoring ? [] : [{ ...event, agent: span?.agent }];
  });
}

/** The messages, with the calls that only events hold: those of sub-agents, and those compacted away. */
function transcribeSample(entries: Entry[], events: JsonObject[]): Transcript {
  const spoken = entries.flatMap((entry) => entry.parts.filter((part) => part.kind === "call"));
  const unmatched = Map.groupBy(spoken.toReversed(), (call) => call.id);
  const hiddenAfter = new Map<unknown, JsonObject[]>([[undefined, []]]);
  let latest: unknown;
  for (const event of events.filter((each) => each.event === "tool")) {
    const call = unmatched.get(textOf(event.id))?.pop();
    latest = call ?? latest;
    if (call) hiddenAfter.set(call, []);
    else hiddenAfter.get(latest)?.push(event);
  }
  const transcript = new Transcript();
  const addHidden = (after: unknown) => {
    for (const event of hiddenAfter.get(after) ?? []) addEvent(event, transcript);
    hiddenAfter.delete(after);
  };
  for (const entry of entries) {
    if (entry.role === "assistant") addHidden(undefined);
    transcript.add(entry);
    entry.parts.forEach(addHidden);
  }
  addHidden(undefined);
  const known = new Set([...unmatched.keys(), ...events.map((event) => textOf(event.id))]);
  if (events.flatMap(requestedIds).some((id) => !known.has(id))) {
    transcript.flaw("a model asked for a call that is in neither the messages nor the tool events");
  }
  return transcript;
}

function addEvent(event: JsonObject, transcript: Transcript): void {
  const context = { agent: textOf(event.agent) ?? "sub-agent" };
  transcript.add(
    { role: "assistant", parts: [callPart(event.function, event.id, event.arguments)] },
    context,
  );
  const outcome = at(event, "error", "message") ?? event.result;
  if (!event.pending)
    transcript.add({ role: "tool", parts: [resultPart(event.id, outcome, event.error)] }, context);
}

function requestedIds(event: JsonObject): (string | undefined)[] {
  const reply = at(listOf(at(event, "output", "choices"))[0], "message");
  return objectsIn(at(reply, "tool_calls")).map((call) => textOf(call.id));
}

/** Correct, partly correct, incorrect and no answer. */
const GRADES = new Map<Json | undefined, number>(Object.entries({ C: 1, P: 0.5, I: 0, N: 0 }));

function scoresOf(scores: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(scores).flatMap(([name, score]) => {
      const value = at(score, "value");
      const named = isObject(value)
        ? Object.entries(value).map(([key, part]) => [`${name}.${key}`, part])
        : [[name, value]];
      return named.map(([key, grade]) => [key, GRADES.get(grade) ?? grade]);
    }),
  );
}
