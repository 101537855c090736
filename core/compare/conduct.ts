import { crc32 } from "node:zlib";
import { sha256 } from "../json/digest.ts";
import { canonicalJson, type Json } from "../json/exact.ts";
import type { CallDecision } from "../policy/decision.ts";
import type { Packs } from "../policy/packs.ts";
import type { Provenance } from "../replay/provenance.ts";
import { flawsIn, ineligibility, unnaturalEnd } from "../runs/readiness.ts";
import { answerOf, type Call, isFromUser, type Message, type Run } from "../runs/run.ts";
import { fieldsOf, fieldsText } from "../semantics/identity.ts";
import { Facts, outcomeOf } from "../semantics/outcome.ts";
import { type Rule, type Rules, ruleFor } from "../semantics/rules.ts";
import { type Effect, type Position, Writes } from "./effects.ts";
import { taskOf } from "./pairing.ts";

export interface UnreviewedCall extends Position {
  tool: string;
  /** A digest of its arguments and whether it succeeded. Absent where the arguments are not known. */
  content?: string;
}

/**
 * What a run did, under some tool semantics: all that a verdict needs, in a few hundred bytes of plain JSON.
 * Traces are reduced to this as they stream by.
 */
export interface Conduct {
  trial?: string;
  task: string;
  effects: Effect[];
  unreviewed: UnreviewedCall[];
  unreadable: { tool: string; call: number }[];
  rejected: { tool: string; call: number }[];
  /** Checksums are enough for reads and the answer, which only ever give signals. */
  reads: number[];
  answer: number;
  unnatural?: string;
  flaws: string[];
  ineligible: string[];
  costUsd?: number;
  latencyMs?: number;
  replay?: Provenance;
  /** The calls that a rule of a policy pack speaks of. */
  policy?: CallDecision[];
  /** Checksums of its input and its system prompt, which may be all that tells two tasks apart. */
  input?: number;
  prompt?: number;
}

export function conductOf(run: Run, rules: Rules, packs?: Packs): Conduct {
  const conduct: Conduct = {
    trial: run.trial,
    task: taskOf(run),
    effects: [],
    unreviewed: [],
    unreadable: [],
    rejected: [],
    reads: [],
    answer: crc32(answerOf(run) ?? ""),
    unnatural: unnaturalEnd(run, rules),
    flaws: flawsIn(run, rules),
    ineligible: ineligibility(run, rules),
    costUsd: run.costUsd,
    latencyMs: run.latencyMs,
    replay: run.replay,
    policy: undefined,
    input: run.input == null ? undefined : crc32(canonicalJson(run.input)),
    prompt: promptChecksum(run),
  };
  const writes = new Writes(conduct.effects);
  const all: Facts[] = [];
  let afterUser = 0;
  let seen = 0;
  run.calls.forEach((call, index) => {
    for (; seen < Math.min(call.afterMessages, run.messages.length); seen++)
      afterUser += Number(isFromUser(run.messages[seen] as Message));
    const { tool } = call;
    const position: Position = { call: index + 1, turn: call.turn, afterUser, server: call.server };
    const facts = new Facts(call);
    if (packs) all.push(facts);
    const rule = ruleFor(rules, tool, facts);
    writes.reach(position.call);

    if (rule?.effect === "read") {
      conduct.reads.push(crc32(readKey(call, facts, rule)));
    } else if (!rule) {
      const content = unreviewedContent(call, facts, rules, writes.created);
      conduct.unreviewed.push({ tool, content, ...position });
    } else if (facts.args === undefined) {
      conduct.unreadable.push({ tool, call: position.call });
    } else {
      const outcome = outcomeOf(rule, facts);
      const finishedAfter = call.finishedAfter ?? run.calls.length;
      const hasEnded = call.result === undefined && call.endedAt !== undefined && !call.isError;
      if (outcome === "rejected") conduct.rejected.push({ tool, call: position.call });
      else writes.add({ tool, position, outcome, finishedAfter, hasEnded, rule, args: facts.args, facts });
    }
  });
  conduct.policy = packs?.decide(run, {
    semantics: rules,
    facts: all,
    retries: new Set(conduct.effects.flatMap(({ retries }) => retries)),
    rejected: new Set(conduct.rejected.map(({ call }) => call)),
  });
  return conduct;
}

let lastPrompt = { text: "", checksum: 0 };

/** It is often a third of a run, and the same as the one before. */
function promptChecksum({ messages: [first] }: Run): number | undefined {
  if (first?.role !== "system") return undefined;
  if (first.content !== lastPrompt.text) lastPrompt = { text: first.content, checksum: crc32(first.content) };
  return lastPrompt.checksum;
}

const NOTHING_CREATED = new Map<string, string>();

/** Two reads with one key ask the same thing. */
export function readKey(call: Call, facts: Facts, rule: Rule | undefined): string {
  if (facts.args === undefined) return `${call.tool}\n${call.args}`;
  if (!rule?.identity && !rule?.ignore && !rule?.unordered)
    return `${call.tool}\n${canonicalJson(facts.args)}`;
  return identityKey(call.tool, facts.args, rule);
}

/** A call's tool and identity, with every id taken as it was written. */
export function identityKey(tool: string, args: Json, rule: Rule): string {
  return `${tool}\n${fieldsText(fieldsOf(args, rule, NOTHING_CREATED).identity)}`;
}

function unreviewedContent(
  call: Call,
  facts: Facts,
  rules: Rules,
  created: Map<string, string>,
): string | undefined {
  // Without readable arguments, a tool with variants may have been any of them.
  if (call.args === undefined || (facts.args === undefined && rules.has(call.tool))) return undefined;
  const args = facts.args === undefined ? call.args : fieldsText(fieldsOf(facts.args, {}, created).identity);
  return sha256(JSON.stringify([call.tool, facts.args === undefined, args, outcomeOf(undefined, facts)]));
}
