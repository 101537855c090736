import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import { canonicalJson, isObject, type Json, type JsonObject, tryParseJson } from "../../json/exact.ts";
import { isFromUser, type Run } from "../../runs/run.ts";
import type { Candidate } from "../candidate.ts";
import type { SpecOf } from "../candidate-format.ts";
import { checkFields, outputOf, withDeterminism } from "../outputs.ts";
import { Conversation, notReady } from "../playback/conversation.ts";
import type { Runner, RunnerOptions, Task } from "../task.ts";
import { openProgram, type Program } from "./program.ts";

/** A program that reads the clock to the second would agree with itself if it ran again at once. */
const BETWEEN_RUNS_MS = 1000;

export async function componentRunner(
  candidate: Candidate,
  spec: SpecOf<"component">,
  options: RunnerOptions,
): Promise<Runner> {
  const program = await openProgram(candidate, spec, options);
  const limit = pLimit(options.concurrency ?? 1);
  const once = (task: Task): Promise<Run> => limit(runOnce, program, task, options);
  // First runs join the queue a few at a time, so that second runs get their turn and a pause loses little.
  const starting = pLimit(options.concurrency ?? 1);
  return {
    toolchain: program.toolchain,
    async run(task) {
      const first = await starting(once, task);
      if (first.replay?.stop) return first;
      await setTimeout(BETWEEN_RUNS_MS, 0, { signal: options.signal });
      return withDeterminism(first, await once(task));
    },
    [Symbol.asyncDispose]: () => program[Symbol.asyncDispose](),
  };
}

async function runOnce(program: Program, task: Task, options: RunnerOptions): Promise<Run> {
  const { recorded } = task;
  const { signal, meter } = options;
  signal?.throwIfAborted();
  meter?.check();
  await using tree = await program.taskTree(recorded);
  if (tree.failure) return notReady("component", recorded, [tree.failure]);
  const conversation = new Conversation("component", task, { ...options, perTurn: false });
  const said = conversation.run.messages.filter(isFromUser).map(({ content }) => content);
  const { case: name, scope, input, snapshot } = recorded;
  const stdin = { case: name, scope, task: said.join("\n"), input, snapshot };
  const { stdout, failure } = await program.invoke({ stdin, taskTree: tree.dir, signal });
  signal?.throwIfAborted();

  const unconfined = program.confinement ? undefined : true;
  const output = failure ? undefined : tryParseJson(stdout);
  if (output === undefined) {
    conversation.stop({
      reason: "candidate_failure",
      detail: `The program ${failure ?? "printed no JSON value"}.`,
    });
    return conversation.finish({}, { unconfined });
  }
  conversation.say(canonicalJson(output));
  const truth = outputOf(recorded);
  const fields = checkFields(asFields(output), truth === undefined ? undefined : asFields(truth));
  return conversation.finish({ output }, { unconfined, fields });
}

/** An output with no fields of its own is checked whole. */
function asFields(output: Json): JsonObject {
  return isObject(output) && Object.keys(output).length > 0 ? output : { "(output)": output };
}
