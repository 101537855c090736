import * as z from "zod";
import { expressionSchema } from "../semantics/expression-schema.ts";

const name = z.string().min(1);
const variable = z.string().regex(/^[A-Za-z_]\w*$/, "expected the name of an environment variable");
const seconds = z.number().positive().max(86_400);
const command = z.tuple([name], z.string(), "expected a list, such as [python3, agent.py]");

const url = z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
  const { username, password, search, hash } = new URL(text);
  return !(username || password || search || hash);
}, "an address must hold no password or query. Name the key's variable in keyEnv");

export const endpointSchema = z.strictObject({
  /** The protocol. Ollama, vLLM and llama.cpp speak `openai`. */
  provider: z.enum(["openai", "anthropic"]),
  url,
  model: name,
  /** With none, no key is sent. */
  keyEnv: variable.optional(),
  maxTokens: z.int().positive().optional(),
  temperature: z.number().min(0).optional(),
  /** US dollars for a million tokens. */
  price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
  timeoutSeconds: seconds.default(120),
  retries: z.int().min(0).max(10).default(3),
});

const common = {
  name: name.optional(),
  /** The side-effect level that its author declares. Its calls can only raise it. */
  level: z.int().min(0).max(4).optional(),
};

const program = {
  command,
  commit: z.string("expected a commit or ref, in quotes if it is all digits").min(1).optional(),
  /** Input files that Git does not hold. They are pinned by digest. */
  files: z.array(name).default([]),
  /** Installed folders that Git does not hold, such as node_modules. They are lent as they are. */
  dependencies: z.array(name).default([]),
  /** Commands that print a version. */
  toolchain: z.array(command).optional(),
  env: z.array(variable).default([]),
  timeoutSeconds: seconds.default(120),
};

const expressions = z.record(name, expressionSchema).default({});

const plan = {
  calls: z
    .array(
      z.strictObject({
        tool: name,
        args: expressions,
        when: expressionSchema.optional(),
        as: name.optional(),
      }),
    )
    .default([]),
  output: expressions,
  say: expressionSchema.optional(),
};

/** With neither, replay would have nothing to check, and every case that made no write would pass. */
const doesSomething = ({ calls, output }: { calls: unknown[]; output: object }): boolean =>
  calls.length + Object.keys(output).length > 0;
const DOES_NOTHING = "it needs calls or output";

const modelField = z.strictObject({ ask: name, compare: z.enum(["exact", "prose"]).default("exact") });

export const modelSchema = z.strictObject({
  kind: z.literal("model"),
  ...common,
  endpoint: endpointSchema,
  system: name.optional(),
  systemFile: name.optional(),
  toolsFile: name.optional(),
});

export const candidateSchema = z.discriminatedUnion(
  "kind",
  [
    z.strictObject({ kind: z.literal("script"), ...common, script: name }),
    modelSchema.refine((one) => !(one.system && one.systemFile), "give system or systemFile, not both"),
    z
      .strictObject({
        kind: z.literal("agent"),
        ...common,
        ...program,
        endpoint: endpointSchema.optional(),
        toolsFile: name.optional(),
      })
      .refine(
        ({ env, endpoint }) => !env.some((one) => one === endpoint?.keyEnv),
        "env must not name the endpoint's key: the relay adds it",
      ),
    z.strictObject({ kind: z.literal("artifact"), ...common, ...plan }).refine(doesSomething, DOES_NOTHING),
    z
      .strictObject({
        kind: z.literal("hybrid"),
        ...common,
        ...plan,
        modelFields: z.record(name, modelField),
        endpoint: endpointSchema,
      })
      .refine(doesSomething, DOES_NOTHING)
      .refine(({ modelFields }) => Object.keys(modelFields).length > 0, "a hybrid needs a model field")
      .refine(
        ({ modelFields, output }) => !Object.keys(modelFields).some((field) => Object.hasOwn(output, field)),
        "a field is either in output or in modelFields",
      ),
    z.strictObject({ kind: z.literal("component"), ...common, ...program }),
  ],
  "kind must be script, model, agent, artifact, hybrid or component",
);

export type CandidateSpec = z.infer<typeof candidateSchema>;
export type CandidateKind = CandidateSpec["kind"];
export type SpecOf<Kind extends CandidateKind> = Extract<CandidateSpec, { kind: Kind }>;
export type Endpoint = z.infer<typeof endpointSchema>;
