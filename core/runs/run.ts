import { InputError } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import { asText, type Json, type JsonObject } from "../json/exact.ts";
import type { Provenance } from "../replay/provenance.ts";
import type { Scope } from "./scope.ts";

/** One recorded attempt at a task, whatever format it came in. A change here changes stored digests. */
export interface Run {
  case?: string;
  trial?: string;
  scope?: Scope;
  status?: "completed" | "truncated" | "failed";
  feedback?: "positive" | "negative" | "resolved";
  outputValid?: boolean;
  /** What was said, in order. Tool traffic is in `calls`. */
  messages: Message[];
  /** In the order issued. A call's number is its index plus one. */
  calls: Call[];
  /** The number of the call whose result is the last thing in the trace, if one is. */
  endsOnResult?: number;
  /** How many of its messages an earlier trace of the conversation handed on, without their calls. */
  history?: number;
  /** Names that ran outside its calls, as plain spans, in a model's code or in an earlier attempt. Some may be tools. */
  unrecorded?: string[];
  /** Why the trace is not intact: a result without a call, dropped attributes, redacted content. */
  flaws?: string[];
  model?: string;
  /** Tool definitions, as recorded. */
  tools?: Json;
  input?: Json;
  output?: Json;
  usage?: Usage;
  costUsd?: number;
  latencyMs?: number;
  startedAt?: string;
  /** Imported scores, by name where the source names them. */
  evals?: Json;
  snapshot?: Json;
  /** Set only by replay, never by an import. */
  replay?: Provenance;
  /** The source's other fields, kept so that any of them can name the case or split a file. */
  fields?: JsonObject;
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
}

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
  /** Set inside a sub-agent, whose prompts are not the user's words. */
  agent?: string;
}

export interface Call {
  tool: string;
  id?: string;
  /** JSON text, or the recorded text where that is not JSON. Absent where arguments were not recorded. */
  args?: string;
  /** Absent where the call got no result. */
  result?: string;
  /** Which of several servers with such a tool it went to, where the trace says. */
  server?: string;
  isError?: true;
  /** From 1. Calls that one model reply asked for share a turn. */
  turn: number;
  /** How many of the run's messages came before it. */
  afterMessages: number;
  /** How many calls had been issued when it finished: it finished before every call with a higher number. */
  finishedAfter?: number;
  /** The sub-agent that made it. */
  agent?: string;
  /** Milliseconds since the epoch. */
  startedAt?: number;
  endedAt?: number;
}

/** A run that could not be read. It stays in its side, so that a comparison cannot pass without it. */
export interface Unreadable {
  /** The file, the line and the cause. */
  problem: string;
  /** Of the unreadable content, never of where it stood. */
  digest: Digest;
}

export function isUnreadable<T extends object>(entry: T | Unreadable): entry is Unreadable {
  return "problem" in entry;
}

export function userMessages(run: Run): string[] {
  return run.messages.filter(isFromUser).map((message) => message.content);
}

export function isFromUser(message: Message): boolean {
  return message.role === "user" && message.agent === undefined;
}

export function answerOf(run: Run): string | undefined {
  return run.messages.findLast((message) => message.role === "assistant" && !message.agent)?.content;
}

const TITLE_LENGTH = 160;

/** The start of its task. */
export function titleOf(run: Run): string | undefined {
  const task = run.messages.find(isFromUser)?.content ?? run.input;
  return task == null ? undefined : asText(task).slice(0, TITLE_LENGTH);
}

/** For where one that cannot be read might be the one that matters. */
export function requireReadable(entry: Run | Unreadable): Run {
  if (isUnreadable(entry)) throw new InputError(entry.problem);
  return entry;
}
