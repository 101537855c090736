import { isObject, type Json } from "../../json/exact.ts";
import { argumentText, holdsMask, isMasked } from "../arguments.ts";
import { type ResultPart, reportsFailure, resultText } from "../messages/entry.ts";
import { isMessage, readMessage } from "../messages/read.ts";
import { at, decoded, isEmpty, listOf } from "../values.ts";
import { parsePython } from "./python.ts";
import { fact, type Node } from "./tree.ts";

/** What a tool's span says about its call. */
export interface Execution {
  tool: string;
  id?: string;
  args?: string;
  server?: string;
  /** The arguments are positional, empty, masked or not JSON, so the model's request tells them better. */
  isVague: boolean;
  result?: string;
  isError: boolean;
}

const DECORATION = /^(?:execute_tool|running tool:|tools\/call|tool:)\s*|\.tool$/g;

export function executionOf(node: Node): Execution {
  const output = fact(node, "output");
  const message = toolMessageIn(output);
  const text = output === undefined ? undefined : resultText(output);
  const id = fact(node, "callId") ?? message?.id;
  return {
    tool: fact(node, "name") ?? node.span.name?.replace(DECORATION, "") ?? "",
    id: id === "<not specified>" ? undefined : id,
    server: fact(node, "server"),
    ...argumentsOf(fact(node, "input")),
    result: message?.text ?? text,
    isError: node.failed || !!message?.isError || (text !== undefined && reportsFailure(text)),
  };
}

function argumentsOf(input: Json | undefined): Pick<Execution, "args" | "isVague"> {
  const text = argumentText(input);
  if (text === undefined || isMasked(text)) return { args: text, isVague: true };
  const parsed = decoded(text);
  const value = isObject(parsed) ? parsed : parsePython(text);
  if (!isObject(value)) return { args: text, isVague: true };
  // Decorators record a function's `args` and `kwargs`.
  const { args, kwargs, sanitize_inputs_outputs: _, ...others } = value;
  if (!Array.isArray(args) || !isObject(kwargs) || !isEmpty(others)) {
    return {
      args: value === parsed ? text : JSON.stringify(value),
      isVague: isEmpty(value) || standsIn(text),
    };
  }
  return {
    args: JSON.stringify(args.length > 0 ? { args, kwargs } : kwargs),
    isVague: args.length > 0 || isEmpty(kwargs) || standsIn(text),
  };
}

/** A recorder that cannot serialise an object writes its class, as `<RefundRequest>`. */
function standsIn(args: string): boolean {
  return holdsMask(args) || /["']<[A-Za-z_][^"'<>]{0,200}>["']/.test(args);
}

/** LangChain records the message that it made of the result, perhaps as its `output`, or within a command. */
function toolMessageIn(output: Json | undefined): ResultPart | undefined {
  const whole = decoded(output);
  const inner = at(whole, "output") ?? whole;
  const value = isMessage(whole) ? whole : (listOf(at(inner, "update", "messages")).at(-1) ?? inner);
  const isToolMessage = isMessage(value) && (value.role === "tool" || value.type === "tool" || value.lc);
  return isToolMessage ? readMessage(value).parts.find((part) => part.kind === "result") : undefined;
}
