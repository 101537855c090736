import * as z from "zod";
import { type Digest, digestOf } from "../json/digest.ts";
import { parseYaml } from "../workspace/yaml.ts";
import { expressionSchema as condition } from "./expression-schema.ts";
import { compileRules, type Rules } from "./rules.ts";

const path = z.string().regex(/^[^.]+(\.[^.]+)*$/, "expected a dotted path such as payment.id");
const paths = z.array(path);
const effect = z.enum(["read", "write"], 'effect must be "read" or "write"');

const rule = z
  .strictObject({
    effect,
    level: z.int().min(0).max(4),
    terminal: z.boolean(),
    stub: z.unknown(),
    identity: paths,
    ignore: paths,
    unordered: paths,
    prose: paths,
    target: paths,
    creates: paths,
    idempotencyKey: path,
    idempotent: z.boolean(),
    rejectedWhen: condition,
    unknownWhen: condition,
  })
  .partial();

const variant = rule.extend({ name: z.string().min(1), when: condition.optional(), effect });

const tool = rule
  .extend({ variants: z.array(variant).min(1).optional() })
  .refine(({ effect, variants }) => effect || variants, 'a tool needs "effect" or "variants"');

export const semanticsSchema = z.strictObject({ tools: z.record(z.string(), tool) });

export type RuleSpec = z.infer<typeof rule>;
export type ToolSpec = z.infer<typeof tool>;
export type SemanticsSpec = z.infer<typeof semanticsSchema>;

/** A reviewed tool semantics file. */
export interface Semantics {
  text: string;
  spec: SemanticsSpec;
  /** Of the parsed content, so comments and layout void no approval. */
  digest: Digest;
}

/** With no file, every tool is unreviewed. */
export const NO_SEMANTICS = "tools: {}\n";

export function parseSemantics(text: string, file: string): Semantics {
  const spec = parseYaml(text, file, semanticsSchema);
  return { text, spec, digest: digestOf(spec) };
}

let compiled: { text: string; rules: Rules } | undefined;

/** The last are kept, since a reviewer steps through many cases of one comparison. */
export function rulesIn(text: string): Rules {
  if (compiled?.text !== text)
    compiled = { text, rules: compileRules(parseSemantics(text, "tools.yaml").spec) };
  return compiled.rules;
}
