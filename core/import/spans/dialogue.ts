import { isFromUser, type Message } from "../../runs/run.ts";
import { type Entry, textIn } from "../messages/entry.ts";
import { isUserSpeaking } from "./mentions.ts";
import { exchangeOf } from "./model-span.ts";
import type { Reply } from "./steps.ts";
import { fact, type Node } from "./tree.ts";

/** A message, and when it was said. */
export interface Line {
  message: Message;
  start: number;
  /** Orders it among what shares its time: a reply's index, less for its prompt. */
  after: number;
  /** It comes before the words that this trace answers, and so from an earlier one. */
  isHistory?: boolean;
}

/** Each thing that was said, once, although every prompt repeats the conversation so far. */
export function dialogueOf(replies: Reply[], nodes: Node[]): Line[] {
  const lines: Line[] = [];
  /** By scope and opening words: the end of the latest prompt in each conversation. */
  const threads = new Map<Node | undefined, Map<string, string>>();
  const main = replies.find((reply) => !reply.scope && reply.prompt.length > 0);
  for (const reply of replies) {
    const { prompt, node, index } = reply;
    const seen = threads.get(reply.scope) ?? new Map<string, string>();
    threads.set(reply.scope, seen);
    const opening = openingOf(prompt);
    const latest = prompt
      .slice(prompt.findLastIndex((entry) => entry.role === "assistant") + 1)
      .filter(isUserSpeaking);
    const ending = `${prompt.filter(isUserSpeaking).length} ${latest.map(textIn)}`;
    const isRepeat =
      seen.get(opening) === ending ||
      (seen.has(opening) && !prompt.some((entry) => entry.role === "assistant"));
    seen.set(opening, ending);
    const agent = reply.agent ?? (main && isAside(reply, main) ? "helper" : undefined);
    const asked = reply === main ? prompt : isRepeat ? [] : latest;
    // The task came before everything, also where a cached plan calls its tools before any model.
    const task = reply === main ? asked.findIndex(isUserSpeaking) + 1 : 0;
    const heard = [
      ...linesOf(asked.slice(0, task), agent, -Infinity, 0),
      ...linesOf(asked.slice(task), agent, node.start, index - 0.75),
    ];
    if (reply === main) markHistory(heard);
    for (const line of [...heard, ...replyLines(reply)]) lines.push(line);
  }
  const hasTask = lines.some(({ message }) => isFromUser(message));
  const hasAnswer = !!replies.findLast((reply) => !reply.scope)?.reply.length;
  return [
    ...(hasTask ? [] : linesOf(outerWords(nodes, "user"), undefined, -Infinity, 0)),
    ...lines,
    ...(hasAnswer ? [] : linesOf(outerWords(nodes, "assistant").slice(-1), undefined, Infinity, 0)),
  ];
}

function markHistory(prompt: Line[]): void {
  const earlier = prompt.slice(
    0,
    Math.max(
      0,
      prompt.findLastIndex(({ message }) => isFromUser(message)),
    ),
  );
  const [asked, answered] = [
    earlier.findIndex(({ message }) => isFromUser(message)),
    earlier.findLastIndex(({ message }) => message.role === "assistant"),
  ];
  if (asked >= 0 && asked < answered)
    for (const line of earlier.slice(0, answered + 1)) line.isHistory = true;
}

/** A model speaks before its calls. An agent's words after its last call come when its span ends. */
function replyLines({ reply, node, index, agent }: Reply): Line[] {
  const said = reply.slice(reply.findLastIndex(isUserSpeaking) + 1);
  const lastCall = said.findLastIndex((entry) => entry.parts.some((part) => part.kind === "call"));
  const closing = node.kind === "model" ? said.length : lastCall + 1;
  return [
    ...linesOf(said.slice(0, closing), agent, node.start, index - 0.25),
    ...linesOf(said.slice(closing), agent, node.span.end ?? Infinity, Infinity),
  ];
}

function openingOf(prompt: Entry[]): string {
  const first = prompt.find(isUserSpeaking);
  return first ? textIn(first) : "";
}

/** A model call with instructions and a question of its own, such as a critic's, holds no words of the user's. */
function isAside({ prompt }: Reply, main: Reply): boolean {
  const instructions = (entries: Entry[]) =>
    entries
      .filter((entry) => entry.role === "system")
      .map(textIn)
      .join();
  const own = instructions(prompt);
  return own !== "" && own !== instructions(main.prompt) && openingOf(prompt) !== openingOf(main.prompt);
}

function linesOf(entries: Entry[], agent: string | undefined, start: number, after: number): Line[] {
  return entries.flatMap((entry) => {
    const { role } = entry;
    const content = textIn(entry);
    return role === "tool" || content === ""
      ? []
      : [{ message: agent ? { role, content, agent } : { role, content }, start, after }];
  });
}

/** Where model calls hold no content, the task and the answer may still be on a span around them. */
function outerWords(nodes: Node[], role: "user" | "assistant"): Entry[] {
  const isOuter = (node: Node) => node.kind === "agent" || (!node.kind && !node.parent);
  const node = nodes.find((each) => isOuter(each) && fact(each, role === "user" ? "input" : "output"));
  const entries = node ? exchangeOf(node)[role === "user" ? "prompt" : "reply"] : [];
  return entries.filter((entry) => entry.role === role);
}
