import { InputError } from "../errors.ts";
import { MAX_CALLS } from "../limits.ts";
import type { Call, Message, Run, Usage } from "../runs/run.ts";
import { argumentText, checkValueCount, holdsMask, isMasked } from "./arguments.ts";
import { type CallPart, type Entry, type ResultPart, textIn } from "./messages/entry.ts";
import { asksForTools, statusOfStop } from "./messages/stop.ts";
import { RESULTS_IN_TEXT, textLooksLikeResult } from "./messages/suspects.ts";
import { totalUsage } from "./values.ts";
import { Waiting } from "./waiting.ts";

export const REDACTED = "content was redacted";
export const NO_CALL = "a tool result has no call";
export const LOST_REQUEST = "a reply asked for tools, but no call is recorded";

/** What a log knows about a message that the message does not say itself. */
export interface Context {
  agent?: string;
  time?: number;
  /** Shared by the entries of one reply. */
  reply?: string;
}

/** Builds a run's messages and calls from what happened, in order. */
export class Transcript {
  /** The shape of the first message that is not plain OpenAI Chat. */
  shape: string | undefined;
  readonly #messages: Message[] = [];
  readonly #calls: Call[] = [];
  readonly #flaws = new Set<string>();
  readonly #waiting = new Waiting<Call>();
  readonly #turnOfReply = new Map<string, number>();
  readonly #usageOfTurn = new Map<number, Usage>();
  readonly #turnsWithCalls = new Set<number>();
  readonly #turnsAskingForTools = new Set<number>();
  /** From a reply's first turn to the one that its steps have reached. */
  #laterTurns: Map<number, number> | undefined;
  #turns = 0;
  #previous: Entry | undefined;
  #lastReply: Entry | undefined;
  #endsOnResult: Call | undefined;

  add(entry: Entry, context: Context = {}): void {
    this.shape ??= entry.shape;
    const turn = entry.role === "assistant" ? this.#beginReply(entry, context) : this.#turns;
    const text = stepText(entry, 0);
    // What a user says beside a result comes after it, and what a model says beside a call comes before.
    if (entry.role === "assistant" && (text !== "" || isBlankReply(entry, context)))
      this.#say(entry, text, context);
    let next = 0;
    for (const part of entry.parts) {
      next++;
      if (part.kind === "call") this.#call(part, turn, context);
      else if (part.kind === "result") this.#result(part, context);
      else if (part.kind === "flaw") this.flaw(part.cause);
      else if (part.kind === "step") this.#step(turn, stepText(entry, next), context);
    }
    if (entry.role !== "assistant" && (text !== "" || isBlankPrompt(entry))) this.#say(entry, text, context);
    this.#previous = entry;
  }

  flaw(cause: string): void {
    this.#flaws.add(cause);
  }

  finish(): Run {
    checkValueCount(this.#calls);
    if (!this.#turnsAskingForTools.isSubsetOf(this.#turnsWithCalls)) this.flaw(LOST_REQUEST);
    const isResult = ({ role, content }: Message) => role === "user" && textLooksLikeResult(content);
    if (this.#calls.length === 0 && this.#messages.some(isResult)) this.flaw(RESULTS_IN_TEXT);
    return {
      messages: this.#messages,
      calls: this.#calls,
      endsOnResult: this.#endsOnResult && this.#calls.lastIndexOf(this.#endsOnResult) + 1,
      flaws: this.#flaws.size > 0 ? [...this.#flaws] : undefined,
      status: statusOfStop(this.#lastReply?.stop),
      model: this.#lastReply?.model,
      usage: totalUsage([...this.#usageOfTurn.values()]),
    };
  }

  #beginReply(entry: Entry, { reply, agent }: Context): number {
    const previous = this.#previous;
    const continues = previous?.role === "assistant" && (entry.partial || previous.partial);
    const known = reply === undefined ? (continues ? this.#turns : undefined) : this.#turnOfReply.get(reply);
    const turn = known ?? ++this.#turns;
    if (reply !== undefined) this.#turnOfReply.set(reply, turn);
    // Each piece of a reply repeats its usage.
    if (entry.usage) this.#usageOfTurn.set(turn, entry.usage);
    if (asksForTools(entry.stop)) this.#turnsAskingForTools.add(turn);
    if (agent === undefined) this.#lastReply = entry;
    return turn;
  }

  /** Calls that follow a result within one reply were not asked for together, and so have a turn of their own. */
  #step(turn: number, text: string, context: Context): void {
    if (this.#endsOnResult?.turn === this.#turnNow(turn)) {
      this.#laterTurns ??= new Map();
      this.#laterTurns.set(turn, ++this.#turns);
    }
    if (text !== "") this.#say({ role: "assistant" }, text, context);
  }

  #turnNow(turn: number): number {
    return this.#laterTurns?.get(turn) ?? turn;
  }

  #say({ role }: Pick<Entry, "role">, content: string, { agent }: Context): void {
    if (role === "tool") return;
    if (isMasked(content)) this.flaw(REDACTED);
    this.#messages.push(agent === undefined ? { role, content } : { role, content, agent });
    // A note from the harness does not move a run past its last result.
    if (role !== "system" && agent === undefined) this.#endsOnResult = undefined;
  }

  #call({ tool, id, args, server }: CallPart, turn: number, { agent, time }: Context): void {
    checkCallCount(this.#calls.length + 1);
    const call: Call = {
      tool,
      id,
      args: argumentText(args),
      turn: this.#turnNow(turn),
      afterMessages: this.#messages.length,
    };
    if (call.args !== undefined && holdsMask(call.args)) this.flaw(REDACTED);
    if (server !== undefined) call.server = server;
    if (agent !== undefined) call.agent = agent;
    if (time !== undefined) call.startedAt = time;
    this.#calls.push(call);
    this.#waiting.add(call);
    this.#turnsWithCalls.add(turn);
    this.#endsOnResult = undefined;
  }

  #result(result: ResultPart, { time }: Context): void {
    const call = this.#waiting.find(result);
    if (!call || isMasked(result.text)) this.flaw(call ? REDACTED : NO_CALL);
    if (!call) return;
    call.result = result.text;
    call.finishedAfter = this.#calls.length;
    if (result.isError) call.isError = true;
    if (time !== undefined) call.endedAt = time;
    this.#endsOnResult = call;
  }
}

export function checkCallCount(count: number): void {
  if (count > MAX_CALLS) {
    throw new InputError(`more than the limit of ${MAX_CALLS.toLocaleString("en")} calls in a run`);
  }
}

/** What is said from one part until the next step, which in most entries is all of it. */
function stepText({ parts }: Entry, from: number): string {
  let end = from;
  while (end < parts.length && parts[end]?.kind !== "step") end++;
  return textIn({ parts: from === 0 && end === parts.length ? parts : parts.slice(from, end) });
}

/** An empty answer is still an answer, unlike the piece of a reply that held only its reasoning. */
function isBlankReply(entry: Entry, { reply }: Context): boolean {
  return !entry.partial && reply === undefined && entry.parts.every((part) => part.kind === "text");
}

function isBlankPrompt(entry: Entry): boolean {
  return entry.role === "user" && entry.parts.every((part) => part.kind === "text");
}
