import { argumentText } from "../arguments.ts";
import type { Entry, ResultPart } from "../messages/entry.ts";
import { Waiting } from "../waiting.ts";

/** A call as a prompt or a reply shows it. */
export interface Mention {
  tool: string;
  id?: string;
  args?: string;
  server?: string;
  /** Counts within those messages only. */
  turn: number;
  /** How many steps of a reply came before it. */
  step: number;
  result?: string;
  isError?: boolean;
  /** It comes before the user's latest words, and so may belong to an earlier trace. */
  isHistory: boolean;
}

/** The calls in some messages with their results, and the results since the user last spoke that have no call there. */
export function mentionsIn(entries: Entry[]): { calls: Mention[]; results: ResultPart[] } {
  const calls: Mention[] = [];
  const results: ResultPart[] = [];
  const waiting = new Waiting<Mention>();
  const latest = entries.findLastIndex(isUserSpeaking);
  let [turn, step] = [0, 0];
  for (const [index, entry] of entries.entries()) {
    // Some instrumentations give each call of one reply a message of its own.
    if (entry.parts[0]?.kind !== "call" || entries[index - 1]?.role !== "assistant") turn++;
    for (const part of entry.parts) {
      if (part.kind === "call") {
        const call = {
          tool: part.tool,
          id: part.id,
          args: argumentText(part.args),
          server: part.server,
          turn,
          step,
          isHistory: index < latest,
        };
        calls.push(call);
        waiting.add(call);
      } else if (part.kind === "result") {
        const call = waiting.find(part);
        if (call) Object.assign(call, { result: part.text, isError: part.isError });
        else if (index > latest) results.push(part);
      } else if (part.kind === "step") [turn, step] = [turn + 1, step + 1];
    }
  }
  return { calls, results };
}

export function isUserSpeaking({ role, parts }: Entry): boolean {
  return (
    role === "user" &&
    parts.some((part) => part.kind === "text") &&
    parts.every((part) => part.kind !== "result")
  );
}
