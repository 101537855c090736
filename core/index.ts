// The library: what a runtime or a script can import from "countersign". Each signature is spelt out, so that
// the published types reach none of the packages that are bundled.

import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { CaseReport } from "./compare/report.ts";
import { type Counts, countsOf, overallVerdict, type Verdict } from "./compare/result.ts";
import { InputError } from "./errors.ts";
import * as pure from "./promote/route.ts";
import * as watching from "./promote/router.ts";
import type { RouteDecision, RouteRequest, Router, RouterOptions, RouteTable } from "./promote/routing.ts";

export type { CaseReport, RouteDecision, RouteRequest, Router, RouterOptions, RouteTable, Verdict };
export { InputError };

/** The engine needs Node 24. On an older one it runs behind the command line, which gets itself one. */
const IS_OLD_NODE = Number.parseInt(process.versions.node, 10) < 24;

/** What serves a request. `now` is in milliseconds since 1970. */
export const route: (table: RouteTable, request: RouteRequest, now?: number) => RouteDecision = pure.route;

/** Reads a workspace once, for `route`. The table does not see a later rollback: a router does. */
export async function loadRoutes(options: RouterOptions): Promise<RouteTable> {
  if (!IS_OLD_NODE) return (await import("./promote/load-routes.ts")).loadRoutes(options);
  const { workspace, trustedRef } = options;
  return command(
    "routes",
    `--workspace=${workspace}`,
    ...(trustedRef === undefined ? [] : [`--trusted-ref=${trustedRef}`]),
  );
}

/** Answers from a workspace as it is now. */
export function createRouter(options: RouterOptions): Router {
  return watching.createRouter(options, loadRoutes);
}

export interface Comparison {
  verdict: Verdict;
  counts: Counts;
  /** The runs that could not be read, each with its file, line and cause. */
  problems: string[];
  cases: CaseReport[];
}

/** Compares two trace files or folders, under a tool semantics file and any policy pack files. */
export async function compare(
  baseline: string,
  candidate: string,
  { tools, packs = [] }: { tools: string; packs?: string[] },
): Promise<Comparison> {
  if (IS_OLD_NODE) {
    // A folder with no workspace, so that none nearby adds its packs.
    const options = [
      `--tools=${tools}`,
      `--workspace=${fileURLToPath(new URL(".", import.meta.url))}`,
      ...packs.map((path) => `--pack=${path}`),
    ];
    return command("compare", resolve(baseline), resolve(candidate), ...options);
  }
  const [{ Crew }, { sizeOf }] = await Promise.all([
    import("./threads/crew.ts"),
    import("./import/bytes/files.ts"),
  ]);
  const inputs = { baseline: { path: baseline }, candidate: { path: candidate } };
  using crew = new Crew("compare-worker");
  await crew.hire(await sizeOf(inputs.baseline, inputs.candidate));
  const [{ compareFiles }, { readPolicyPack }, { readSemantics }] = await Promise.all([
    import("./compare/compare-files.ts"),
    import("./policy/files.ts"),
    import("./workspace/tools.ts"),
  ]);
  const rulebook = { ...readSemantics(tools).spec, packs: packs.map((path) => readPolicyPack(path).spec) };
  const { cases, problems } = await compareFiles(crew, inputs, rulebook);
  const counts = countsOf(cases);
  return {
    verdict: overallVerdict(counts),
    counts,
    problems,
    cases: cases.map(({ json }) => JSON.parse(json)),
  };
}

function command<Printed>(...args: string[]): Promise<Printed> {
  const launcher = fileURLToPath(new URL("../../cli/countersign.js", import.meta.url));
  return new Promise((resolve, reject) => {
    execFile(
      process.execPath,
      [launcher, ...args, "--json"],
      { maxBuffer: Infinity },
      (error, stdout, stderr) => {
        const isAnswer = !error || error.code === 1 || error.code === 3;
        if (isAnswer && stdout) resolve(JSON.parse(stdout));
        else
          reject(
            error?.code === 2
              ? new InputError(stderr.trim().split("\n").at(-1))
              : (error ?? new Error(stderr)),
          );
      },
    );
  });
}
