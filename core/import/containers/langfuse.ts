import { isObject, type JsonObject } from "../../json/exact.ts";
import type { Container, Facts, Span } from "../spans/span.ts";
import {
  at,
  decoded,
  listOf,
  matches,
  numberOf,
  objectOf,
  objectsIn,
  smallFields,
  textOf,
  timeOf,
  unquoted,
  usageOf,
} from "../values.ts";

export const KINDS = new Map<unknown, Facts["kind"]>([
  ["GENERATION", "model"],
  ["TOOL", "tool"],
  ["AGENT", "agent"],
  ["EMBEDDING", "other"],
]);

/** A trace with its observations, or traces, observations and scores exported one by one. */
export const langfuse: Container = {
  name: "Langfuse",
  spans(stored) {
    const record = camelCased(stored);
    if (isObservation(record)) return [readObservation(record, undefined)];
    if (record.traceId && record.dataType && record.name)
      return [{ trace: textOf(record.traceId), scores: scoresOf([record]) }];
    const trace = isObject(record.trace) ? camelCased(record.trace) : record;
    const lists = [record.observations, trace === record ? undefined : trace.observations];
    const isTrace = trace.id && (lists.some(Array.isArray) || (trace.timestamp && "bookmarked" in trace));
    if (!isTrace) return undefined;
    const id = textOf(trace.id);
    const { name, sessionId, userId, release, version, environment, tags } = trace;
    const {
      attributes: _,
      resourceAttributes: __,
      scope: ___,
      ...metadata
    } = objectOf(decoded(trace.metadata));
    const about: Span = {
      trace: id,
      // A list of traces has only the ids of their observations.
      children: lists.flatMap(listOf).filter((each) => typeof each === "string"),
      facts: { input: unquoted(trace.input), output: unquoted(trace.output) },
      fields: smallFields({ name, sessionId, userId, release, version, environment, tags, metadata }),
      scores: scoresOf(objectsIn(record.scores ?? trace.scores)),
    };
    return [
      about,
      ...lists
        .flatMap(listOf)
        .filter(isObject)
        .map((each) => readObservation(camelCased(each), id)),
    ];
  },
};

function isObservation(record: JsonObject): boolean {
  return !!record.id && !!record.traceId && !!record.startTime && matches(record.type, /^[A-Z]+$/);
}

function readObservation(observation: JsonObject, trace: string | undefined): Span {
  const metadata = objectOf(decoded(observation.metadata));
  const usage = [observation.usageDetails, observation.usage]
    .map(decoded)
    .map(usageOf)
    .find((each) => each?.inputTokens || each?.outputTokens);
  const cost =
    at(decoded(observation.costDetails), "total") ?? observation.calculatedTotalCost ?? observation.totalCost;
  return {
    trace: trace ?? textOf(observation.traceId),
    id: textOf(observation.id),
    parent: textOf(observation.parentObservationId),
    name: textOf(observation.name),
    start: timeOf(observation.startTime),
    end: timeOf(observation.endTime),
    failed: observation.level === "ERROR",
    attributes: objectOf(decoded(metadata.attributes)),
    facts: {
      kind: KINDS.get(observation.type),
      input: unquoted(observation.input),
      output: unquoted(observation.output),
      model: textOf(observation.model ?? observation.providedModelName),
      tools: metadata.tools,
      usage,
      cost: numberOf(cost) || undefined,
    },
  };
}

function scoresOf(scores: JsonObject[]): JsonObject {
  return Object.fromEntries(
    scores.map(camelCased).map((score) => [textOf(score.name), score.value ?? score.stringValue]),
  );
}

/** The Python SDK and blob exports use snake_case. */
function camelCased(record: JsonObject): JsonObject {
  const camel = (key: string) => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [camel(key), value]));
}
