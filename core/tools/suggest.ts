import { isObject } from "../json/exact.ts";
import type { RuleSpec, ToolSpec } from "../semantics/semantics.ts";
import { effectOf, wordsOf } from "./effect.ts";
import type { Observed } from "./observe.ts";

/** It counts for nothing until a person confirms it. */
export interface Suggestion {
  spec: ToolSpec;
  reasons: string[];
}

const SHELL = /^((run|exec|execute|local) )?(bash|sh|shell|terminal|command|cmd)( (command|cmd))?$/;
/** One plain command that only looks, with no pipe, redirection, substitution or second line. */
const LOOKS = "^(ls|pwd|cat|head|tail|wc|grep|which|git status)( [-A-Za-z0-9_ .,:=/*'\\\"]*)?$";
const HTTP_METHOD = /^([a-z]\w*\.)?(http_?)?(method|verb)$/i;
const HAND_OFF = /\b(hand ?off|hand over|escalate|transfer to)\b/;
const ENDING = /^(submit|finish|done|final answer|end (call|chat|conversation))$/;
const MESSAGING = /\b(e?mail|message|sms|comment|note|reply|notify)\b/;
const GRAVE = /\b(refund|pay|payment|charge|delete|destroy|purge|remove|grant|revoke)\b/;
/** An error that may have come after the write took effect. */
const UNSURE = /\b(http|status|code)\W*5\d\d|internal|connection|gateway|unavailable|exception|partial/i;

export function suggestAll(all: Observed[]): (Observed & Suggestion)[] {
  // One backend words its refusals in one way, so a tool that was never refused takes the others' wording.
  const errors = all.filter((seen) => effectOf(seen).effect === "write").flatMap((seen) => seen.errors);
  return all.map((seen) => ({
    ...seen,
    ...(variantsOf(seen) ?? suggest(seen, seen.errors.length > 0 ? seen.errors : errors)),
  }));
}

function argumentsOf({ paths, definition }: Observed): string[] {
  const declared = definition?.parameters?.properties;
  const names = [...Object.keys(paths), ...(isObject(declared) ? Object.keys(declared) : [])];
  return [...new Set(names)].filter((name) => /^[^.]+$/.test(name));
}

function variantsOf(seen: Observed): Suggestion | undefined {
  const names = argumentsOf(seen);
  const name = wordsOf(seen.tool).join(" ");
  const split = (reason: string, when: string, write: RuleSpec = {}, shared: RuleSpec = {}): Suggestion => ({
    spec: {
      ...shared,
      variants: [
        { name: "look", when, effect: "read" },
        { name: "change", effect: "write", ...write },
      ],
    },
    reasons: [reason],
  });
  if (seen.definition?.isAnnotated) return undefined;
  const command = ["command", "cmd"].find((one) => seen.paths[one]?.isText);
  if (command && SHELL.test(name)) {
    const reason =
      "It runs shell commands. Only a single plain command that looks, such as ls or cat, counts as a read.";
    const shared = names.includes("description") ? { ignore: ["description"] } : {};
    return split(reason, `args.${command}.matches("${LOOKS}")`, {}, shared);
  }
  if (command && /\bedit(or)?\b/.test(name) && names.includes("path"))
    return split('It is an editor. Only its "view" command counts as a read.', `args.${command} == "view"`, {
      target: ["path"],
    });
  const address = names.find((one) => /^(url|uri|endpoint|path|route)$/.test(one));
  const method = [...names, ...Object.keys(seen.paths)].find((path) => HTTP_METHOD.test(path));
  if (address && method) {
    const given = method.split(".").map((_, at, steps) => `has(args.${steps.slice(0, at + 1).join(".")})`);
    const when = `${given.join(" && ")} && args.${method} in ["GET", "get", "HEAD", "head"]`;
    return split("It makes HTTP requests. Only GET and HEAD count as reads.", when, { target: [address] });
  }
  return undefined;
}

function suggest(seen: Observed, errors: string[]): Suggestion {
  const { effect, reason } = effectOf(seen);
  const suggestion: Suggestion = { spec: { effect }, reasons: [reason] };
  const add = (spec: RuleSpec, why: string): void => {
    Object.assign(suggestion.spec, spec);
    suggestion.reasons.push(why);
  };
  const names = argumentsOf(seen);
  const name = wordsOf(seen.tool).join(" ");
  const wordy = names.filter((one) => (seen.paths[one]?.wordy ?? 0) * 2 > seen.calls);
  if (effect === "read") {
    if (/^think/.test(name)) add({ stub: "" }, "A replay can answer it with nothing.");
    return suggestion;
  }
  if (HAND_OFF.test(name) || ENDING.test(name)) {
    if (seen.endings > 0) add({ terminal: true }, "Runs end on its result.");
    const notes = wordy.filter((one) => /^(summary|reason|notes?|context)$/.test(one));
    if (notes.length > 0 && HAND_OFF.test(name))
      add({ ignore: notes }, "A hand-off's wording differs every time.");
    return suggestion;
  }
  if (GRAVE.test(name)) add({ level: 4 }, "It pays, deletes or changes permissions.");
  const key = names.find((one) => /idempoten|dedup/i.test(one));
  if (key) add({ idempotencyKey: key }, `${key} looks like an idempotency key.`);
  else if (seen.definition?.hints?.idempotent)
    add({ idempotent: true }, "Its server marks it as idempotent.");
  const target = targetOf(
    seen,
    names.filter((one) => one !== key),
  );
  if (target) add({ target: [target] }, `${target} names what it writes to.`);
  const prose = wordy.filter((one) => /^(subject|body|text|message|comment|content)$/.test(one));
  if (prose.length > 0 && MESSAGING.test(name))
    add({ prose }, "Its text is for people, so only the numbers and addresses in it are compared.");
  if (name.startsWith("create") && seen.resultIds > 0) add({ creates: ["id"] }, "Its results hold a new id.");
  const prefix = rejectionPrefix(errors);
  if (prefix) {
    const whose = seen.errors.length > 0 ? "Its" : "The other write tools'";
    add(
      { rejectedWhen: `text.startsWith("${prefix}")` },
      `${whose} refusals start with "${prefix}". Check that these never take effect.`,
    );
  }
  return suggestion;
}

/** The id that the tool's name speaks of, or else its only one. */
function targetOf({ tool, paths, calls }: Observed, names: string[]): string | undefined {
  const isId = (name: string): boolean => /^(id|path|to|url)$/.test(wordsOf(name).at(-1) ?? "");
  const ids = names.filter((name) => isId(name) && (paths[name]?.calls ?? 0) === calls);
  return (
    ids.find((id) => wordsOf(tool).includes(wordsOf(id)[0] ?? "")) ?? (ids.length === 1 ? ids[0] : undefined)
  );
}

function rejectionPrefix(errors: string[]): string | undefined {
  const prefix = errors[0]?.match(/^error/i)?.[0];
  return prefix && errors.every((text) => text.startsWith(prefix) && !UNSURE.test(text)) ? prefix : undefined;
}
