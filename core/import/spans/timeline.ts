import type { Call, Message, Run } from "../../runs/run.ts";
import type { Draft } from "./calls.ts";
import type { Line } from "./dialogue.ts";

/** Puts messages and calls in the order in which they began, and works out which calls overlapped. */
export function timelineOf(
  lines: Line[],
  drafts: Draft[],
): Pick<Run, "messages" | "calls" | "endsOnResult" | "history"> {
  const messages: Message[] = [];
  const calls: Call[] = [];
  const ordered: Draft[] = [];
  const turns = new Map<string, number>();
  let last: number | undefined;
  let history: number | undefined;
  for (const item of [...lines, ...drafts].sort((a, b) => a.start - b.start || a.after - b.after || 0)) {
    if ("message" in item) {
      messages.push(item.message);
      if (item.isHistory && calls.length === 0) history = messages.length;
      if (!item.message.agent) last = undefined;
      continue;
    }
    const { tool, id, args, result, server, agent, execution } = item;
    const turn = turns.get(item.turn) ?? turns.size + 1;
    turns.set(item.turn, turn);
    const times = { startedAt: execution?.node.span.start, endedAt: execution?.node.span.end };
    calls.push({
      tool,
      id,
      args,
      result,
      server,
      isError: item.isError || undefined,
      turn,
      afterMessages: messages.length,
      agent,
      ...times,
    });
    ordered.push(item);
    if (!agent) last = calls.length;
  }
  finishing(ordered).forEach((count, index) => {
    (calls[index] as Call).finishedAfter = count;
  });
  const endsOnResult = last && calls[last - 1]?.result !== undefined ? last : undefined;
  return { messages, calls, endsOnResult, history };
}

/** For each call, how many had begun when it ended. Within a turn, a tie on a coarse clock counts as overlap. */
function finishing(drafts: Draft[]): (number | undefined)[] {
  const tiedUntil: number[] = [];
  for (let index = drafts.length - 1; index >= 0; index--) {
    const [draft, next] = [drafts[index], drafts[index + 1]];
    tiedUntil[index] =
      draft?.turn === next?.turn && draft?.start === next?.start
        ? (tiedUntil[index + 1] as number)
        : index + 1;
  }
  return drafts.map(({ start, end, result, turn }, index) => {
    if (end === undefined && result === undefined) return undefined;
    const until = Math.max(start, end ?? start);
    let [low, high] = [index + 1, drafts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((drafts[middle] as Draft).start < until) low = middle + 1;
      else high = middle;
    }
    return drafts[low]?.turn === turn && drafts[low]?.start === until ? tiedUntil[low] : low;
  });
}
