import { isObject, type JsonObject } from "../../json/exact.ts";
import type { Run } from "../../runs/run.ts";
import type { Gatherer } from "../gather.ts";
import { textIn } from "../messages/entry.ts";
import { readMessage } from "../messages/read.ts";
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
  textOf,
  timeOf,
} from "../values.ts";

const SPOKEN = new Set<unknown>(["user", "assistant"]);
const DELEGATING = new Set(["Task", "Agent"]);

/** Claude Code's session logs, and its `stream-json` output. Sub-agents' files join their session by its id. */
export const claudeCode: Gatherer<JsonObject> = {
  split(record) {
    const { type, toolUseResult, ...line } = record;
    const run = textOf(record.sessionId ?? record.session_id);
    const isOurs =
      typeof type === "string" &&
      !record.role &&
      (record.sessionId ?? (run && (record.uuid ?? record.subtype ?? record.message)));
    const isIndex = (type === "summary" && record.leafUuid) || matches(type, /^file-history/);
    if (!isOurs && !isIndex) return undefined;
    // `toolUseResult` repeats the result, at length.
    const body = {
      ...line,
      type,
      subCalls: at(toolUseResult, "totalToolUseCount"),
      delegation: at(toolUseResult, "agentId") && at(toolUseResult, "status"),
      interrupted: at(toolUseResult, "interrupted"),
    };
    // A sub-agent's progress repeats the calls in its own log.
    const mentioned = objectsIn(
      at(record, "data", "message", "message", "content") ?? at(record, "data", "message", "content"),
    )
      .filter((block) => block.type === "tool_use")
      .map(({ id = null }) => id);
    if (mentioned.length > 0) return { format: "Claude Code", fragments: [{ run, body: { mentioned } }] };
    // A line of another type is bookkeeping only so long as it holds no message and no call.
    const isSuspect = at(record, "message", "content") || matches(type, /call|^tool(?:_use|_result)?$/);
    const matters = SPOKEN.has(type) || type === "result" || isSuspect;
    return { format: "Claude Code", fragments: matters ? [{ run, body }] : [] };
  },
  assemble(all) {
    const lines = inOrder(all.filter((line) => !line.mentioned));
    const transcript = new Transcript();
    let status: Run["status"];
    for (const line of lines) {
      if (line.type === "result") status = statusOf(line);
      else status = addLine(line, transcript, status);
    }
    const read = transcript.finish();
    const flaws = [...(read.flaws ?? []), ...missingParts(lines, read)];
    const ids = new Set(read.calls.map(({ id }) => id));
    if (all.some((line) => listOf(line.mentioned).some((id) => !ids.has(textOf(id)))))
      flaws.push("a progress line shows a call that no log records");
    const [first = {}] = lines;
    const { version, gitBranch, sessionId, session_id } = first;
    const run: Run = {
      ...read,
      flaws: flaws.length > 0 ? flaws : undefined,
      status: read.status ?? status,
      costUsd: numberOf(lines.findLast((line) => line.type === "result")?.total_cost_usd),
      startedAt: isoTime(timeOf(first.timestamp)),
      fields: smallFields({ sessionId: sessionId ?? session_id, version, gitBranch }),
    };
    return { format: "Claude Code", run };
  },
};

function agentOf(line: JsonObject): string | undefined {
  return line.isSidechain || line.parent_tool_use_id ? (textOf(line.agentId) ?? "sub-agent") : undefined;
}

/** Each agent's lines keep their order, and are merged by time. A resumed session repeats lines, which count once. */
function inOrder(lines: JsonObject[]): JsonObject[] {
  const seen = new Set<string>();
  const clocks = new Map<string | undefined, number>();
  return lines
    .flatMap((line) => {
      const identity = JSON.stringify([line.uuid, line.timestamp, line.message]);
      if (line.uuid && seen.has(identity)) return [];
      seen.add(identity);
      const time = Math.max(clocks.get(agentOf(line)) ?? 0, timeOf(line.timestamp) ?? 0);
      clocks.set(agentOf(line), time);
      return [{ line, time }];
    })
    .sort((a, b) => a.time - b.time)
    .map(({ line }) => line);
}

/** Returns what the session's status would be if it ended with this line. */
function addLine(line: JsonObject, transcript: Transcript, before: Run["status"]): Run["status"] {
  const message = objectOf(line.message);
  if (!SPOKEN.has(line.type) || (typeof message.content !== "string" && !Array.isArray(message.content))) {
    transcript.flaw("a line has no readable message");
    return before;
  }
  const agent = agentOf(line);
  const entry = readMessage({ role: line.type, ...message });
  const isInterruption = entry.role === "user" && textIn(entry).startsWith("[Request interrupted");
  if (line.isMeta || line.isCompactSummary || isInterruption) entry.role = "system";
  for (const part of line.interrupted === true ? entry.parts : [])
    if (part.kind === "result") part.isError = true;
  transcript.add(entry, { agent, time: timeOf(line.timestamp), reply: textOf(message.id) });
  if (agent || line.isMeta) return before;
  return line.isApiErrorMessage ? "failed" : isInterruption ? "truncated" : undefined;
}

function statusOf({ subtype, is_error }: JsonObject): Run["status"] {
  if (matches(subtype, /^error_max/)) return "truncated";
  return subtype === "success" && !is_error ? "completed" : "failed";
}

function missingParts(lines: JsonObject[], { calls }: Run): string[] {
  const inner = lines.filter((line) => agentOf(line) && isObject(line.message));
  if (inner.length === lines.length)
    return ["this is a sub-agent's log without its session; import their folder"];
  const logged = new Set(
    inner.map((line) => line.parent_tool_use_id ?? line.agentId ?? (line.parentUuid ? undefined : line.uuid)),
  );
  logged.delete(undefined);
  const delegated = calls.filter(
    (call) => DELEGATING.has(call.tool) && !call.isError && !call.args?.includes('"resume"'),
  );
  const idle = lines.filter((line) => line.subCalls === 0).length;
  const expected = lines.reduce((sum, line) => sum + (numberOf(line.subCalls) ?? 0), 0);
  // A skill may run as a sub-agent too.
  const forked = lines.filter((line) => line.delegation === "forked").length;
  // Nothing waits for one that runs in the background, so only its own log shows that it finished.
  const lastLines = new Map(inner.map((line) => [agentOf(line), line.type]));
  if (lines.some((line) => line.delegation === "async_launched") && [...lastLines.values()].includes("user"))
    return ["a sub-agent was still running in the background"];
  const isShort =
    logged.size + idle < delegated.length + forked || (expected > 0 && !calls.some((call) => call.agent));
  return isShort
    ? ["a sub-agent's log is missing; import the folder that holds the session and its sub-agents"]
    : [];
}
