import { InputError } from "../../errors.ts";
import type { JsonObject } from "../../json/exact.ts";
import type { Run } from "../../runs/run.ts";
import { resultPart } from "../messages/entry.ts";
import { readMessage } from "../messages/read.ts";
import { endsOnFinalCall } from "../messages/stop.ts";
import { Transcript } from "../transcript.ts";
import {
  at,
  isoTime,
  listOf,
  matches,
  numberOf,
  objectOf,
  objectsIn,
  smallFields,
  sumOf,
  textOf,
  timeOf,
  usageOf,
} from "../values.ts";
import type { Reading, RunFormat } from "./format.ts";

export const atif: RunFormat = (record) =>
  typeof record.schema_version === "string" && record.schema_version.startsWith("ATIF-v")
    ? [() => readTrajectory(record)]
    : undefined;

function readTrajectory(trajectory: JsonObject): Reading {
  const transcript = new Transcript();
  addSteps(trajectory, transcript, undefined);
  const read = transcript.finish();
  const steps = objectsIn(trajectory.steps);
  const totals = objectOf(trajectory.final_metrics);
  const run: Run = {
    ...read,
    status: trajectory.continued_trajectory_ref
      ? "truncated"
      : endsOnFinalCall(read)
        ? "completed"
        : undefined,
    model: textOf(at(trajectory, "agent", "model_name")) ?? read.model,
    tools: at(trajectory, "agent", "tool_definitions"),
    usage:
      usageOf({ input: totals.total_prompt_tokens, output: totals.total_completion_tokens }) ?? read.usage,
    costUsd:
      numberOf(totals.total_cost_usd) ??
      sumOf(steps.map((step) => numberOf(at(step, "metrics", "cost_usd")))),
    startedAt: isoTime(timeOf(steps[0]?.timestamp)),
    fields: smallFields(trajectory),
  };
  return { format: "ATIF", run };
}

function addSteps(trajectory: JsonObject, transcript: Transcript, agent: string | undefined): void {
  if (!Array.isArray(trajectory.steps)) throw new InputError("a trajectory has no steps");
  const embedded = new Map(
    objectsIn(trajectory.subagent_trajectories).map((sub) => [sub.trajectory_id, sub]),
  );
  const delegate = (sub: JsonObject) => {
    embedded.delete(sub.trajectory_id);
    addSteps(sub, transcript, textOf(at(sub, "agent", "name")) ?? "sub-agent");
  };
  for (const step of trajectory.steps.map(objectOf)) {
    // Copied steps were done elsewhere. A sub-agent's were done by its parent, and so are already here.
    if (step.is_copied_context && agent === undefined) transcript.flaw("it continues another trajectory");
    if (step.is_copied_context) continue;
    const { source, message: content, tool_calls, metrics: usage, model_name: model } = step;
    const role = source === "agent" ? "assistant" : source;
    transcript.add(readMessage({ role, content, tool_calls, usage, model }), {
      agent,
      time: timeOf(step.timestamp),
    });
    const calls = listOf(tool_calls);
    const results = objectsIn(at(step, "observation", "results"));
    results.forEach((result, index) => {
      for (const reference of objectsIn(result.subagent_trajectory_ref)) {
        const sub = reference.trajectory_id ? embedded.get(reference.trajectory_id) : undefined;
        if (sub) delegate(sub);
        else transcript.flaw("a sub-agent's steps are in another trajectory");
      }
      if (source !== "agent") return;
      const inOrder = results.length === calls.length ? at(calls[index], "tool_call_id") : undefined;
      // One unlabelled observation, such as a terminal's screen, may answer all of a step's calls.
      const shared = results.length === 1 && calls.length > 1 && !result.source_call_id;
      const ids = shared ? calls.map((call) => at(call, "tool_call_id")) : [result.source_call_id ?? inOrder];
      transcript.add(
        {
          role: "tool",
          parts: ids.map((id) =>
            resultPart(id, result.content, isFailure(result, results.length === 1 ? step : {})),
          ),
        },
        { agent },
      );
    });
  }
  embedded.forEach(delegate);
}

/** ATIF has no error flag, so converters put their own among the extras of a result, or of a step with one result. */
function isFailure(result: JsonObject, step: JsonObject): boolean {
  const { is_error, tool_result_is_error, status } = objectOf(result.extra);
  const isFlagged = is_error || tool_result_is_error || at(step, "extra", "tool_result_is_error");
  return (
    Boolean(isFlagged) ||
    matches(status, /^(?:error|fail)/i) ||
    matches(result.content, /^\[error\] tool reported failure$/m)
  );
}
