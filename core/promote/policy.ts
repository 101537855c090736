import * as z from "zod";
import { InputError, messageOf } from "../errors.ts";
import { type Stricter, tighten } from "../gate/tighten.ts";
import type { Scope } from "../runs/scope.ts";
import { scopeText } from "../words.ts";
import { scopeSchema, taskClassSchema } from "./events.ts";
import { isWithin } from "./scope.ts";

const atLeastOne = z.int().min(1);
const rate = z.number().min(0).lt(1, "expected a fraction under 1, such as 0.05");

const thresholds = z.strictObject({
  quorum: atLeastOne,
  /** The task class allows no mismatch in replay, outputs included. */
  deterministic: z.boolean(),
  replayPasses: atLeastOne,
  unverifiableRate: rate,
  shadowPasses: atLeastOne,
  hybridShadowPasses: z.int().min(10, "a hybrid needs at least 10 shadow passes"),
  shadowFailureRate: rate,
  confidence: rate,
  hybridConfidence: rate,
  rungOutcomes: atLeastOne,
  rungMinutes: z.number().min(0),
  rungFailureRate: rate,
  stepDownRate: rate,
  /** With no outcome for this long, the fallback serves. */
  freshHours: z.number().positive().max(8760),
});

export type Thresholds = z.infer<typeof thresholds>;

const DEFAULTS: Thresholds = {
  quorum: 1,
  deterministic: false,
  replayPasses: 20,
  unverifiableRate: 0.05,
  shadowPasses: 14,
  hybridShadowPasses: 30,
  shadowFailureRate: 0.05,
  confidence: 0.8,
  hybridConfidence: 0.9,
  rungOutcomes: 50,
  rungMinutes: 15,
  rungFailureRate: 0.02,
  stepDownRate: 0.1,
  freshHours: 24,
};

const STRICTER: Stricter<Thresholds> = {
  quorum: "higher",
  deterministic: "higher",
  replayPasses: "higher",
  unverifiableRate: "lower",
  shadowPasses: "higher",
  hybridShadowPasses: "higher",
  shadowFailureRate: "lower",
  confidence: "higher",
  hybridConfidence: "higher",
  rungOutcomes: "higher",
  rungMinutes: "higher",
  rungFailureRate: "lower",
  stepDownRate: "lower",
  freshHours: "lower",
};

const NAMES = Object.keys(STRICTER) as (keyof Thresholds)[];

/** Picks out every candidate that has these values. */
const selector = { taskClass: taskClassSchema.optional(), scope: scopeSchema.optional() };
const requirements = thresholds.partial().extend({ checks: z.array(z.string().min(1)).optional() });

const policy = requirements.extend({
  selfApproval: z.boolean().optional(),
  /** The task classes whose pure artifacts and read-only plans need no approval. */
  automatic: z.array(taskClassSchema).optional(),
  /** Judges the shadow of a model or prompt against the baseline's own noise. */
  noise: z.strictObject({ margin: rate, sample: atLeastOne }).optional(),
  deny: z.array(z.strictObject({ ...selector, reason: z.string().min(1) })).optional(),
  overrides: z.array(requirements.extend(selector)).optional(),
});

export type PromotionPolicy = z.infer<typeof policy>;
type Selector = { taskClass?: string; scope?: Scope };

/** The `promotion` section of policy.yaml. */
export const promotionPolicySchema = policy.superRefine((given, context) => {
  const attempt = (path: PropertyKey[], check: () => void): void => {
    try {
      check();
    } catch (error) {
      context.addIssue({ code: "custom", path, message: messageOf(error) });
    }
  };
  const { overrides = [] } = given;
  attempt([], () => requireHybridsHarder(thresholdsOf(given, [])));
  overrides.forEach((override, at) => {
    attempt(["overrides", at], () => {
      const wider = overrides.filter((other) => other !== override && selects(other, override));
      const name = scopeText({ "task class": override.taskClass, ...override.scope }) || "every candidate";
      const merged = tighten(thresholdsOf(given, wider), override, STRICTER, `the override for ${name}`);
      requireHybridsHarder(merged);
    });
  });
});

function requireHybridsHarder({ confidence, hybridConfidence }: Thresholds): void {
  if (hybridConfidence > confidence) return;
  throw new InputError(`hybridConfidence (${hybridConfidence}) must be above confidence (${confidence})`);
}

/** What the policy asks of one candidate. */
export interface Limits extends Thresholds, Pick<PromotionPolicy, "noise"> {
  checks: string[];
  selfApproval: boolean;
  isAllowListed: boolean;
  /** The reason of a rule that denies it. */
  denied?: string;
}

export function limitsFor(given: PromotionPolicy = {}, candidate: Required<Selector>): Limits {
  const overrides = given.overrides?.filter((override) => selects(override, candidate)) ?? [];
  return Object.assign(thresholdsOf(given, overrides), {
    checks: [given, ...overrides].flatMap(({ checks = [] }) => checks),
    selfApproval: given.selfApproval ?? false,
    isAllowListed: given.automatic?.includes(candidate.taskClass) ?? false,
    noise: given.noise,
    denied: given.deny?.find((rule) => selects(rule, candidate))?.reason,
  });
}

function selects({ taskClass, scope = {} }: Selector, candidate: Selector): boolean {
  return (taskClass ?? candidate.taskClass) === candidate.taskClass && isWithin(candidate.scope ?? {}, scope);
}

/** Where overrides overlap, the strictest of each threshold holds. */
function thresholdsOf(base: Partial<Thresholds>, overrides: Partial<Thresholds>[]): Thresholds {
  const merged: Record<string, number | boolean> = {};
  for (const name of NAMES) {
    const direction = STRICTER[name] === "higher" ? 1 : -1;
    merged[name] = overrides.reduce(
      (strictest, { [name]: value = strictest }) =>
        (Number(value) - Number(strictest)) * direction > 0 ? value : strictest,
      base[name] ?? DEFAULTS[name],
    );
  }
  return merged as Thresholds;
}
