import * as z from "zod";
import { digest as digestSchema } from "../ledger/statement.ts";
import { RULINGS } from "./rulings.ts";

// A pack is gzipped JSON Lines: a header, then runs and decisions, then the SHA-256 of all the lines before.

export const PACK_FORMAT = "countersign-pack";
export const PACK_VERSION = 1;

export const recipeSchema = z.object({
  tools: z.string(),
  packs: z.array(z.string()).default([]),
  pairs: z.array(z.object({ baseline: z.string(), candidate: z.string() })),
  candidateFiles: z.array(digestSchema),
});

const sideHeader = z.object({ digest: digestSchema, name: z.string(), format: z.string(), runs: z.int() });

export const headerSchema = z.object({ baseline: sideHeader, candidate: sideHeader, recipe: recipeSchema });

const count = z.int().nonnegative();
const text = z.string().optional();
const quantity = z.number().optional();

/** Checks what the engine computes with. The rest is covered by the side's digest, and only ever shown. */
const run = z.looseObject({
  case: text,
  trial: text,
  model: text,
  costUsd: quantity,
  latencyMs: quantity,
  flaws: z.array(z.string()).optional(),
  unrecorded: z.array(z.string()).optional(),
  history: count.optional(),
  messages: z.array(z.looseObject({ role: z.enum(["system", "user", "assistant"]), content: z.string() })),
  calls: z.array(
    z.looseObject({
      tool: z.string(),
      args: text,
      result: text,
      turn: count,
      afterMessages: count,
      finishedAfter: count.optional(),
    }),
  ),
});

const side = z.enum(["baseline", "candidate"]);

export const entrySchema = z.union([
  z.object({ side, run }),
  z.object({ side, unreadable: z.object({ problem: z.string(), digest: digestSchema }) }),
  z.object({
    decision: z.object({
      item: z.string(),
      ruling: z.enum(RULINGS),
      reason: z.string(),
      decidedAt: z.string(),
    }),
  }),
]);
