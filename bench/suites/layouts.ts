import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { writeCorpus } from "../corpus.ts";
import { type Row, race, seconds, timeNode, times } from "../measure.ts";
import { compareArguments } from "./compare.ts";

const LINES = "JSON Lines";

/** The ways in which people keep the same runs. */
const LAYOUTS: Record<string, (path: string, runs: string[]) => void> = {
  [LINES]: (path, runs) => writeFileSync(path, runs.join("\n")),
  "zipped JSON Lines": (path, runs) => writeFileSync(path, gzipSync(runs.join("\n"))),
  "a JSON array": (path, runs) => writeFileSync(path, `[${runs.join(",\n")}]`),
  "a file for each run": (path, runs) => {
    mkdirSync(path);
    for (const [at, run] of runs.entries()) writeFileSync(join(path, `${at}.json`), run);
  },
};

export default function benchLayouts(dir: string, seed: number): Row[] {
  const corpus = writeCorpus(dir, 10_000, seed);
  const contenders = Object.entries(LAYOUTS).map(([name, write]) => {
    const sides = { baseline: join(dir, `baseline, ${name}`), candidate: join(dir, `candidate, ${name}`) };
    for (const side of ["baseline", "candidate"] as const)
      write(sides[side], readFileSync(corpus[side], "utf8").trimEnd().split("\n"));
    return [name, () => timeNode(compareArguments({ ...corpus, ...sides }))];
  });
  const took = race<string>(3, Object.fromEntries(contenders));
  return Object.entries(took).map(([name, time]) => ({
    work: `compare --json, 10,000 pairs as ${name}`,
    result: seconds(time),
    ratio: `${times(time / (took[LINES] ?? 0))} ${LINES}`,
  }));
}
