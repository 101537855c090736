import { messageOf } from "../../errors.ts";
import { asText, type Json } from "../../json/exact.ts";
import { isMasked } from "../arguments.ts";
import type { Entry } from "../messages/entry.ts";
import { messagesIn } from "../messages/payload.ts";
import { readMessage } from "../messages/read.ts";
import { holdsCalls } from "../messages/suspects.ts";
import { REDACTED } from "../transcript.ts";
import { decoded, isEmpty } from "../values.ts";
import { fact, type Node } from "./tree.ts";

/** What went into a model or an agent, and what came out. Either is empty where it was not recorded. */
export interface Exchange {
  prompt: Entry[];
  reply: Entry[];
  /** The reply was recorded as messages, which would show any calls, and not as bare text. */
  isReplyWhole: boolean;
  stop?: string;
}

/** A span may tell each side several times over, and the fullest telling is taken. */
export function exchangeOf(node: Node): Exchange {
  const prompts = node.facts.flatMap(({ input }) => tellingOf(input, "user"));
  const replies = node.facts.flatMap(({ output }) => tellingOf(output, "assistant"));
  const prompt = best(prompts, (entries) => entries.length)?.entries ?? [];
  const reply = best(replies, (entries) =>
    entries.flatMap((entry) => entry.parts).reduce((sum, part) => sum + WEIGHTS[part.kind], 0),
  );
  const system = fact(node, "system");
  const stops = replies.map(({ entries }) => entries.at(-1)?.stop);
  return {
    prompt:
      system && prompt[0]?.role !== "system"
        ? [readMessage({ role: "system", content: system }), ...prompt]
        : prompt,
    reply: reply?.entries.filter((entry) => entry.role !== "system") ?? [],
    isReplyWhole: !!reply?.isWhole,
    stop: [...stops, fact(node, "stop")].find(Boolean),
  };
}

/** A call that was understood beats one that was not, and either beats a telling that shows none. */
const WEIGHTS = { call: 2, flaw: 1, result: 0, text: 0, step: 0 };

interface Telling {
  entries: Entry[];
  isWhole: boolean;
}

function best(tellings: Telling[], score: (entries: Entry[]) => number): Telling | undefined {
  const whole = tellings.filter((telling) => telling.isWhole);
  const suspect = tellings.filter(({ entries }) => entries[0]?.parts[0]?.kind === "flaw");
  const pool = whole.length > 0 ? [...whole, ...suspect] : tellings;
  return pool.reduce<Telling | undefined>(
    (top, next) => (top && score(top.entries) >= score(next.entries) ? top : next),
    undefined,
  );
}

function tellingOf(payload: Json | undefined, role: "user" | "assistant"): Telling[] {
  if (payload === undefined || isEmpty(payload)) return [];
  const flawed = (cause: string) => [
    { entries: [{ role, parts: [{ kind: "flaw" as const, cause }] }], isWhole: false },
  ];
  const value = decoded(payload);
  try {
    const messages = messagesIn(value);
    if (messages) return [{ entries: messages.map(readMessage), isWhole: true }];
  } catch (error) {
    return flawed(`a span's messages were not understood: ${messageOf(error)}`);
  }
  if (holdsCalls(value)) return flawed("a span holds calls in a shape that was not understood");
  if (isEmpty(value)) return [];
  if (typeof value === "string" && isMasked(value)) return flawed(REDACTED);
  if (
    typeof value === "string" &&
    /^\s*(?:\[\s*\{\s*"|\{\s*"(?:role|id|messages|choices|content|model)")/.test(value)
  ) {
    return flawed("a span's messages are cut off");
  }
  return [{ entries: [readMessage({ role, content: asText(payload) })], isWhole: false }];
}
