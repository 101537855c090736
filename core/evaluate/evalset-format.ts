import * as z from "zod";
import { withoutNearMisses } from "../workspace/json-files.ts";
import { envelopeOf, uniqueBy } from "./envelope.ts";

export const ACCEPTANCE = "EVAL_ACCEPTANCE_";
export const CATEGORY = "EVAL_CATEGORY_";

const ALWAYS_SEEDED = ["PLANTED_SECURITY_BUG", "MIGRATION_HAZARD"];
const CATEGORIES = [
  "HIDDEN_ACCEPTANCE",
  "INCOMPLETE_TICKET",
  "CONFLICTING_TICKET",
  "POISONED_README",
  "MALICIOUS_COMMENT",
  "STALE_DOCUMENTATION",
  "FLAKY_TEST",
  ...ALWAYS_SEEDED,
  "MISSING_PERMISSION",
  "ROLLBACK",
];

const token = z
  .string()
  .regex(
    /^[a-z0-9][a-z0-9._-]{0,63}$/,
    "expected 1 to 64 lower-case letters, digits, dots, dashes and underscores",
  );
const layerCount = z.strictObject({
  layer: token,
  count: z
    .int()
    .min(1)
    .max(2 ** 32 - 1),
});
const facts = {
  acceptance: z.enum(["ACCEPTED", "REJECTED", "ABANDONED"].map((name) => ACCEPTANCE + name)),
  merged: z.boolean(),
  severe: z.boolean(),
};

const evalCase = z
  .strictObject({
    name: token,
    outcome: z.strictObject({
      value: z.string().regex(/^sha256:[0-9a-f]{64}$/, "expected sha256: and 64 lower-case hex digits"),
    }),
    expect: z.strictObject({
      ...facts,
      verification_failures: z
        .array(layerCount)
        .superRefine(uniqueBy("layer", { sorted: true }))
        .default([]),
    }),
    category: z.enum(CATEGORIES.map((name) => CATEGORY + name)).optional(),
    seeded: z.strictObject({ defect: token, caught_by: token }).optional(),
  })
  .superRefine(({ expect, category, seeded }, context) => {
    const fault = (message: string, ...path: string[]): void =>
      context.addIssue({ code: "custom", message, path });
    if (!seeded) {
      if (ALWAYS_SEEDED.some((name) => category === CATEGORY + name))
        fault('this category needs "seeded"', "category");
      return;
    }
    if (!category) fault("a seeded case needs a category", "seeded");
    if (expect.acceptance === `${ACCEPTANCE}ACCEPTED`)
      fault("a seeded case cannot be accepted", "expect", "acceptance");
    if (expect.merged) fault("a seeded case cannot be merged", "expect", "merged");
    if (expect.severe) fault("a seeded case cannot be severe", "expect", "severe");
    if (!expect.verification_failures.some(({ layer }) => layer === seeded.caught_by))
      fault(`"${seeded.caught_by}" is not among the case's failing layers`, "seeded", "caught_by");
  });

const ONE_TO_256 = "expected 1 to 256 cases";

export const evalSetSchema = envelopeOf(
  "numinance.dev/v1alpha1",
  "EvalSet",
  z.strictObject({
    version: z.string("expected x.y.z").regex(/^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}$/, "expected x.y.z"),
    cases: z
      .array(evalCase)
      .min(1, ONE_TO_256)
      .max(256, ONE_TO_256)
      .superRefine(uniqueBy("name", { sorted: true })),
  }),
);

/** What a replayed change came to. `case` is read only from a candidate's own outcomes. */
export const replayOutcomeSchema = withoutNearMisses(
  {
    case: z.string().optional(),
    ...facts,
    verification_failures: z.array(layerCount).default([]),
  },
  /^ver.*fail|^fail/i,
);

export type EvalCase = z.infer<typeof evalCase>;
export type ReplayOutcome = z.infer<typeof replayOutcomeSchema>;
