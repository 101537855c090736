import { execFile, execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { loadCandidate } from "../../core/replay/candidate.ts";
import { openRunner } from "../../core/replay/runner.ts";
import { bareTask } from "../../core/replay/task.ts";
import { readRuns } from "../../core/runs/read-runs.ts";
import { writeDemoFiles } from "../../fixtures/demo/files.ts";
import { REFUND, recordedRuns } from "../../fixtures/demo/plans.ts";
import { refunding, standInModel } from "../../fixtures/endpoint.ts";
import { jsonLines, scriptOf } from "../../fixtures/script.ts";
import { writeCorpus } from "../corpus.ts";
import { COUNTERSIGN, type Row, race, seconds, timeNode, times } from "../measure.ts";
import { compareArguments } from "./compare.ts";

const [CONCURRENCY, REPLY_MS, REPEATS] = [8, 200, 1000];

export default async function benchReplay(dir: string, seed: number): Promise<Row[]> {
  return [await scripted(dir, seed), await model(dir, seed), await component(dir)];
}

async function scripted(dir: string, seed: number): Promise<Row> {
  const corpus = writeCorpus(dir, 10_000, seed);
  const script = join(dir, "script.jsonl");
  writeFileSync(script, jsonLines(await Array.fromAsync(readRuns({ path: corpus.baseline }), scriptOf)));
  const { replay, compare } = race(3, {
    replay: () =>
      timeNode([
        COUNTERSIGN,
        "replay",
        corpus.baseline,
        "--script",
        script,
        "--tools",
        corpus.tools,
        "--json",
      ]),
    compare: () => timeNode(compareArguments(corpus)),
  });
  return {
    work: "replay --script, 10,000 cases",
    result: seconds(replay),
    ratio: `${times(replay / compare)} comparing them`,
  };
}

async function model(dir: string, seed: number): Promise<Row> {
  const busy = { from: Infinity, until: 0, total: 0 };
  using endpoint = await standInModel(async (asked) => {
    const began = performance.now();
    await setTimeout(REPLY_MS);
    const until = performance.now();
    Object.assign(busy, { from: Math.min(busy.from, began), until, total: busy.total + until - began });
    return refunding(asked);
  });
  const { baseline, tools } = writeDemoFiles(join(dir, "model"), {
    baseline: recordedRuns(REFUND, seed, 160),
    candidate: [],
  });
  const file = join(dir, "model.yaml");
  writeFileSync(
    file,
    `{ kind: model, endpoint: { provider: openai, url: "${endpoint.url}", model: stand-in } }`,
  );
  const args = [
    "replay",
    baseline,
    file,
    "--tools",
    tools,
    "--yes",
    "--concurrency",
    String(CONCURRENCY),
    "--workspace",
    dir,
  ];
  await promisify(execFile)(process.execPath, [COUNTERSIGN, ...args]);
  const span = busy.until - busy.from;
  return {
    work: `a model replay: 480 replies of ${REPLY_MS} ms, ${CONCURRENCY} at once`,
    result: seconds(span / 1000),
    ratio: `endpoint ${Math.round((100 * busy.total) / (span * CONCURRENCY))}% busy`,
  };
}

/** Half of the runs come after the repository has moved on. */
async function component(dir: string): Promise<Row> {
  const cwd = join(dir, "component");
  cpSync(join(import.meta.dirname, "../../examples/replay/component"), cwd, { recursive: true });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], { cwd });
  git("init", "--quiet");
  git("add", ".");
  git("commit", "-m", "First");
  const candidate = await loadCandidate(join(cwd, "candidate.yaml"));
  const fingerprints = new Set<string | undefined>();
  const began = performance.now();
  for (const _half of [1, 2]) {
    await using runner = await openRunner(candidate, { rules: new Map(), concurrency: 2 });
    const runs = Array.from({ length: REPEATS / 2 }, () =>
      runner.run(bareTask({ case: "one", input: { cents: 6000 } })),
    );
    for (const { replay } of await Promise.all(runs))
      fingerprints.add(replay?.nonDeterministic ? undefined : replay?.fingerprint);
    writeFileSync(join(cwd, "risk.js"), readFileSync(join(cwd, "risk.js"), "utf8").replace("5000", "50000"));
    git("commit", "-am", "Move on");
  }
  if (fingerprints.has(undefined)) throw new Error("the component failed, or did not agree with itself");
  return {
    work: "a confined component, 1,000 times, across a commit",
    result: seconds((performance.now() - began) / 1000),
    ratio: `${fingerprints.size} fingerprint`,
  };
}
