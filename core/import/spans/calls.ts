import { canonicalArguments } from "../arguments.ts";
import { checkCallCount } from "../transcript.ts";
import { mentionsIn } from "./mentions.ts";
import type { Reply, Steps, ToolStep } from "./steps.ts";

/** One real call, put together from a model's request, a tool's span and later prompts, of which any may be missing. */
export interface Draft {
  tool: string;
  id?: string;
  args?: string;
  /** The arguments as the model gave them, which is how prompts repeat them. */
  requested?: string;
  server?: string;
  result?: string;
  isError?: boolean;
  /** Equal for the calls of one turn. */
  turn: string;
  /** The index of the latest reply before it, or -1. */
  after: number;
  agent?: string;
  start: number;
  end?: number;
  execution?: ToolStep;
}

interface Request extends Draft {
  reply: Reply;
}

/** Joins what models asked for with what tool spans did. A request with no span, or a span with no request, is a call too. */
export function draftsOf({ replies, tools }: Steps): Draft[] {
  const requests = replies.flatMap(requestsIn);
  checkCallCount(Math.max(requests.length, tools.length));
  let unrequested = tools;
  for (const keyOf of LIKENESS) unrequested = join(requests, unrequested, keyOf);
  // A request with no span keeps its place among the others of its reply.
  requests.forEach((request, index) => {
    const previous = requests[index - 1];
    if (!request.execution && previous?.reply === request.reply) request.start = previous.start;
  });
  return [...requests, ...draftsFromSpans(unrequested, replies)];
}

function requestsIn(reply: Reply): Request[] {
  const { index, agent, node } = reply;
  return mentionsIn(reply.reply)
    .calls.filter((call) => !call.isHistory)
    .map(({ turn, step, isHistory: _, ...call }) => ({
      ...call,
      requested: call.args,
      turn: node.kind === "model" && step === 0 ? `${index}` : `${index}.${turn}`,
      after: index,
      agent,
      start: node.start,
      reply,
    }));
}

type KeyOf = (call: Pick<Draft, "tool" | "id" | "args">) => string | undefined;

/** Ways to tell that a span ran a request, the surest first. Never merges two requests, or two spans. */
const LIKENESS: KeyOf[] = [
  ({ tool, id, args }) => id && args && `${tool} ${id} ${canonicalArguments(args)}`,
  ({ tool, id }) => id && `${tool} ${id}`,
  ({ tool, args }) => args && `${tool} ${canonicalArguments(args)}`,
  ({ id }) => (id && id.length > 16 ? id : undefined),
  ({ tool }) => tool.toLowerCase(),
];

/** Gives each span the first like request in the latest reply before it, and returns the spans left over. */
function join(requests: Request[], tools: ToolStep[], keyOf: KeyOf): ToolStep[] {
  if (tools.length === 0) return tools;
  const open = requests.filter((request) => !request.execution);
  const waiting = new Map<string | undefined, Request[][]>();
  let next = 0;
  return tools.filter((tool) => {
    for (
      let request = open[next];
      request && request.start <= tool.node.start + CLOCK_SLACK;
      request = open[++next]
    ) {
      const key = keyOf(request);
      const groups = waiting.get(key) ?? [];
      if (groups.at(-1)?.[0]?.reply === request.reply) groups.at(-1)?.push(request);
      else groups.push([request]);
      waiting.set(key, groups);
    }
    const key = keyOf(tool);
    const groups = (key && waiting.get(key)) || [];
    const index = indexFor(tool, groups);
    const request = groups[index]?.shift();
    if (groups[index]?.length === 0) groups.splice(index, 1);
    if (request) execute(request, tool);
    return !request;
  });
}

/** Some SDKs round start times to the millisecond. */
const CLOCK_SLACK = 1;

/** Prefers the same conversation, and a reply that was over when the tool began. */
function indexFor(tool: ToolStep, groups: Request[][]): number {
  const tests = [
    (reply: Reply) => reply.scope === tool.scope && precedes(reply, tool),
    (reply: Reply) => reply.scope === tool.scope,
    // Frameworks don't always hang a tool's span where its request is, but a sub-agent's request is never its delegator's.
    (reply: Reply) =>
      reply.scope !== tool.node && !(reply.scope?.kind === "tool" && tool.scope?.kind === "tool"),
  ];
  const indexes = tests
    .values()
    .map((test) => groups.findLastIndex(([request]) => request && test(request.reply)));
  return indexes.find((index) => index >= 0) ?? -1;
}

function precedes({ node }: Reply, tool: ToolStep): boolean {
  const { start } = tool.node;
  return (
    node.start < start ||
    (node.start === start && (node.kind === "agent" || (node.span.end ?? start) <= start))
  );
}

function execute(request: Request, tool: ToolStep): void {
  request.execution = tool;
  request.id ??= tool.id;
  request.server ??= tool.server;
  request.args = tool.isVague ? (request.args ?? tool.args) : tool.args;
  request.result = tool.result ?? request.result;
  request.isError ||= tool.isError;
  request.start = Math.max(request.start, tool.node.start);
  request.end = tool.node.span.end;
}

/** Spans that no recorded reply asked for belong to the model call before them, or else share a turn where they overlap. */
function draftsFromSpans(tools: ToolStep[], replies: Reply[]): Draft[] {
  const latest = new Map<unknown, Reply>();
  const busy = new Map<unknown, { turn: string; until: number }>();
  let next = 0;
  return tools.map((execution, index) => {
    for (let reply = replies[next]; reply && precedes(reply, execution); reply = replies[++next])
      latest.set(reply.scope, reply);
    const { tool, id, args, server, result, isError, agent, scope, node } = execution;
    const { start, span } = node;
    const reply = latest.get(scope);
    const running = busy.get(scope);
    const overlapping = running && start < running.until ? running.turn : `span ${index}`;
    const turn = reply?.node.kind === "model" ? `${reply.index}` : overlapping;
    busy.set(scope, { turn, until: Math.max(running?.until ?? 0, span.end ?? start) });
    return {
      tool,
      id,
      args,
      server,
      result,
      isError,
      agent,
      turn,
      after: next - 1,
      start,
      end: span.end,
      execution,
    };
  });
}
