import { isFromUser, type Run } from "../../runs/run.ts";

/** What the user said in one go, as a range of a recorded run's messages. */
export interface UserTurn {
  start: number;
  end: number;
  callsBefore: number;
  /** False for a last word that the recorded agent never replied to. */
  isAnswered: boolean;
}

/** The first turn starts at the beginning, so it takes in the system prompt, any greeting and any history. */
export function userTurns({ messages, calls, history = 0 }: Run): [UserTurn, ...UserTurn[]] {
  const callAt = new Set(calls.map(({ afterMessages }) => afterMessages));
  const isPrompt = (at: number): boolean =>
    messages[at] !== undefined && messages[at].role !== "assistant" && messages[at].agent === undefined;
  const endFrom = (start: number): number => {
    let end = start;
    while (isPrompt(end) && !callAt.has(end)) end++;
    return end;
  };
  const opening = endFrom(messages.findIndex((message, at) => at >= history && isFromUser(message)) + 1);
  const turns: [UserTurn, ...UserTurn[]] = [{ start: 0, end: opening, callsBefore: 0, isAnswered: true }];
  let callsBefore = 0;
  for (let start = opening; start < messages.length; start++) {
    if (!isPrompt(start) || messages[start]?.role !== "user") continue;
    while ((calls[callsBefore]?.afterMessages ?? Infinity) <= start) callsBefore++;
    const end = endFrom(start + 1);
    turns.push({ start, end, callsBefore, isAnswered: end < messages.length || callsBefore < calls.length });
    start = end - 1;
  }
  return turns;
}
