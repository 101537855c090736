import { isObject, type JsonObject } from "../../json/exact.ts";
import type { Run } from "../../runs/run.ts";
import type { Gatherer } from "../gather.ts";
import { textIn } from "../messages/entry.ts";
import { readMessage } from "../messages/read.ts";
import { Transcript } from "../transcript.ts";
import { at, isoTime, matches, objectOf, smallFields, textOf, timeOf, usageOf } from "../values.ts";

const TYPES = new Set<unknown>(["session_meta", "response_item", "turn_context", "event_msg", "compacted"]);

/** Codex sends these in the user's name, and they differ from one checkout to the next. */
const PREAMBLE = /^\s*(?:<environment_context>|<user_instructions>|<turn_aborted>|# AGENTS\.md instructions)/;

/** A command's exit code is at the start of its result, or in JSON at the end. */
const EXITED_BADLY =
  /^(?:.*\n){0,3}(?:Exit code:|Process exited with code) -?[1-9]|"metadata": ?\{"exit_code": ?-?[1-9][^{}]*\}\}$/;

/** A call that never ran, or was stopped, has no exit code. */
const STOPPED =
  /^(?:apply_patch verification failed|(?:exec command|patch) rejected|(?:Wall time: .*\n)?aborted(?: by user|$))/;

const STATUS_AFTER = new Map<unknown, Run["status"]>([
  ["task_started", "truncated"],
  ["turn_aborted", "truncated"],
  ["task_complete", "completed"],
  ["error", "failed"],
]);

/** A Codex rollout file: one session, with a Responses item or an event on each line. */
export const codex: Gatherer<JsonObject> = {
  split: (record) =>
    TYPES.has(record.type) && isObject(record.payload)
      ? { format: "Codex", fragments: [{ body: record }] }
      : undefined,
  assemble(lines) {
    const transcript = new Transcript();
    const about: Partial<Run> = {};
    const executed = new Set<string | undefined>();
    for (const line of lines) {
      const payload = objectOf(line.payload);
      if (line.type === "response_item") {
        const entry = readMessage(payload);
        if (entry.role === "user" && PREAMBLE.test(textIn(entry))) entry.role = "system";
        for (const part of entry.parts)
          if (part.kind === "result" && (EXITED_BADLY.test(part.text) || STOPPED.test(part.text)))
            part.isError = true;
        transcript.add(entry, { time: timeOf(line.timestamp) });
      } else if (line.type === "session_meta") {
        if (about.fields) transcript.flaw("the file holds more than one session");
        about.fields = smallFields(payload) ?? {};
      } else if (line.type === "turn_context") about.model = textOf(payload.model);
      else if (matches(payload.type, /^(?:exec_command|patch_apply|mcp_tool_call)_(?:begin|end)$/))
        executed.add(textOf(payload.call_id));
      else if (payload.type === "token_count")
        about.usage = usageOf(at(payload, "info", "total_token_usage")) ?? about.usage;
      else if (
        STATUS_AFTER.has(payload.type) &&
        !(about.status === "failed" && payload.type === "task_complete")
      ) {
        about.status = STATUS_AFTER.get(payload.type);
      }
    }
    const run = { ...transcript.finish(), ...about, startedAt: isoTime(timeOf(lines[0]?.timestamp)) };
    const failed = new Set(
      lines
        .map((line) => objectOf(line.payload))
        .filter(endsInFailure)
        .map(({ call_id }) => call_id),
    );
    for (const call of run.calls) if (call.id !== undefined && failed.has(call.id)) call.isError = true;
    if (run.calls.some((call) => call.tool === "spawn_agent")) {
      run.flaws = [...(run.flaws ?? []), "a sub-agent's calls are in a session of their own"];
    }
    if (!executed.isSubsetOf(new Set(run.calls.map(({ id }) => id))))
      run.flaws = [...(run.flaws ?? []), "an event shows a call that no item records"];
    return { format: "Codex", run };
  },
};

/** The item of a call to an MCP server holds only its text, and the event how it ended. */
function endsInFailure({ type, result, success }: JsonObject): boolean {
  if (type === "patch_apply_end") return success === false;
  return type === "mcp_tool_call_end" && Boolean(at(result, "Err") ?? at(result, "Ok", "isError"));
}
