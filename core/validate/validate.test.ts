import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { FILE_KINDS, jsonSchemaOf } from "./kinds.ts";
import { validate } from "./validate.ts";

const ROOT = join(import.meta.dirname, "../..");
const published = (kind) => JSON.parse(readFileSync(join(ROOT, "schemas", `${kind}.json`), "utf8"));

test.for(Object.keys(FILE_KINDS))("the published schema of %s is current (npm run schemas)", (kind) => {
  expect(published(kind)).toEqual(jsonSchemaOf(kind, FILE_KINDS[kind]));
});

test.for(globSync("examples/{evalset,packs,playbooks,replay}/**/*.{yaml,jsonl}", { cwd: ROOT }))(
  "%s is valid, also by its published schema",
  async (name) => {
    const { kind, problem } = await validate(join(ROOT, name));
    expect(problem).toBeUndefined();
    if (!name.endsWith(".yaml")) return;
    const [check, content] = [
      new Ajv({ strict: false, logger: false }).compile(published(kind)),
      parse(readFileSync(join(ROOT, name), "utf8")),
    ];
    expect([check(content), check({ ...content, misspelt: 1 })]).toEqual([true, false]);
  },
);
