import * as z from "zod";
import { principalSchema } from "../keys/principal.ts";
import type { Family } from "../ledger/family.ts";
import { count, digest, text } from "../ledger/statement.ts";
import { STEPS } from "./lifecycle.ts";

const CANDIDATE_TYPES = ["artifact", "hybrid", "model", "prompt", "agent", "component", "script"] as const;

const label = text.min(1).max(200);
const level = z.int().min(0).max(4);
const step = z.enum(STEPS);

export const taskClassSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, "expected lower-case letters, digits, dots, dashes and underscores");

/** Such as tenant, app, subject, policyVersion, toolContract and freshness. */
export const scopeSchema = z.record(
  z.string().regex(/^[A-Za-z][\w-]{0,63}$/),
  label,
  "expected names of letters, digits, dashes and underscores, each with a text value",
);

export const manifestSchema = z.strictObject({
  name: label,
  /** Pins the candidate itself. */
  digest,
  type: z.enum(CANDIDATE_TYPES),
  author: principalSchema,
  taskClass: taskClassSchema,
  scope: scopeSchema,
  /** What serves in its place, in the runtime's own words. */
  fallback: label,
  level,
  /** The tools that it plans to call, whether or not any case has reached them. */
  tools: z.array(label),
  /** Who runs it on live traffic: Countersign, or a runtime that sends both sides. */
  shadow: z.enum(["local", "runtime"]),
});

/** What a grant was made under. It lapses when either changes. */
const terms = z.strictObject({
  policy: digest,
  /** Of the tool semantics and the policy packs. */
  rules: digest,
});

/** A gate's evaluation, without the cases behind it. */
const evaluation = z.strictObject({
  evidence: digest,
  level,
  /** The candidate's side of each replay, by which a rejected comparison is known. */
  replays: z.array(z.strictObject({ candidate: digest, candidateRuns: digest })),
  predicates: z.array(
    z.strictObject({
      id: text,
      label: text,
      met: z.boolean(),
      measured: z.number().nullable(),
      bound: z.enum(["at-least", "at-most"]),
      threshold: z.number(),
      unit: z.enum(["count", "rate", "flag"]),
    }),
  ),
});

const window = z.strictObject({ outcomes: count, failures: count, last: z.iso.datetime().optional() });

const body = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("registration"), manifest: manifestSchema }),
  z.strictObject({
    kind: z.literal("advance"),
    from: step,
    to: step,
    terms,
    evaluation: evaluation.optional(),
    window: window.optional(),
    /** The policy let it into service with no approval. */
    automatic: z.literal(true).optional(),
  }),
  z.strictObject({
    kind: z.literal("approval"),
    terms,
    evaluation,
    selfApproved: z.boolean(),
  }),
  /** Vouches for a registration or transitions whose key is not trusted now. It never revives an approval. */
  z.strictObject({ kind: z.literal("endorsement"), records: z.array(digest) }),
  z.strictObject({ kind: z.literal("step-down"), to: step, window }),
  z.strictObject({ kind: z.literal("rejection") }),
  z.strictObject({ kind: z.literal("rollback"), window: window.optional() }),
  /** `severe` holds the digests of the outcomes that caused it. */
  z.strictObject({ kind: z.literal("quarantine"), severe: z.array(digest) }),
  z.strictObject({ kind: z.literal("reopening") }),
]);

export type Body = z.infer<typeof body>;
export type BodyOf<Kind extends Body["kind"]> = Extract<Body, { kind: Kind }>;
export type Manifest = z.infer<typeof manifestSchema>;
export type Terms = z.infer<typeof terms>;
export type Evaluation = z.infer<typeof evaluation>;

export const PROMOTION: Family<Body> = {
  type: "urn:countersign:promotion:v1",
  subject: "candidate",
  body,
  needs: {
    registration: "signer",
    advance: "signer",
    approval: "approver",
    endorsement: "approver",
    reopening: "approver",
    "step-down": "anyone",
    rejection: "anyone",
    rollback: "anyone",
    quarantine: "anyone",
  },
};
