import { canonicalJson, isObject, type JsonObject } from "../../json/exact.ts";
import { type Run, userMessages } from "../../runs/run.ts";
import type { SpecOf } from "../candidate-format.ts";
import type { Stop } from "../provenance.ts";
import type { RunnerOptions, Task } from "../task.ts";
import { askForJson } from "./chat.ts";
import { Gateway, Line } from "./gateway.ts";
import { cutOffStop, endpointStop } from "./model.ts";

/** Completes a hybrid's planned run with its model's fields. The model is offered no tools. */
export function modelFields(
  { endpoint, modelFields: fields }: SpecOf<"hybrid">,
  options: RunnerOptions,
): (planned: Run, task: Task) => Promise<Run> {
  const gateway = new Gateway(endpoint, options);
  const wanted = Object.entries(fields).map(([name, field]) => `${JSON.stringify(name)}: ${field.ask}`);
  const system = ["Reply with one JSON object and nothing else. Its fields:", ...wanted].join("\n");
  return async (planned, task) => {
    const line = new Line(gateway, task.replies);
    const stopped = (stop: Stop): Run => ({
      ...planned,
      ...line.facts,
      status: "failed",
      replay: planned.replay && { ...planned.replay, stop },
    });
    const calls = planned.calls.map(({ tool, args, result }) => ({ tool, args, result }));
    const question = canonicalJson({
      task: userMessages(planned),
      input: planned.input,
      calls,
      output: planned.output,
    });
    try {
      const { json: given, cutOff } = await askForJson({ endpoint, system, question }, line, options.signal);
      if (cutOff !== undefined) return stopped(cutOffStop(cutOff));
      const names = Object.keys(fields);
      if (!isObject(given) || !names.every((name) => Object.hasOwn(given, name)))
        return stopped({ reason: "candidate_failure", detail: "The model did not give its fields as JSON." });
      const filled = Object.fromEntries(names.map((name) => [name, given[name]]));
      return { ...planned, ...line.facts, output: { ...(planned.output as JsonObject), ...filled } };
    } catch (error) {
      return stopped(endpointStop(error));
    }
  };
}
