import { type Command, InvalidArgumentError, Option } from "commander";
import { GATHER, QUIET } from "../../core/promote/time.ts";
import { lazily, parseWhole, repeatable } from "../options.ts";
import { TRUSTED_REF, withSigner } from "./ledger.ts";

const candidates = () => import("../actions/candidates.ts");
const decisions = () => import("../actions/candidate-decisions.ts");
const rollout = () => import("../actions/rollout.ts");
const stopping = () => import("../actions/stop.ts");

export function addPromoteCommands(program: Command): void {
  program
    .command("candidates")
    .description("list the candidates, and where each stands")
    .option("--inbox", "only those that wait for your approval")
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await candidates()).list));

  addCandidateCommands(program.command("candidate").description("add, inspect and sign for one candidate"));

  program
    .command("shadow <runs>")
    .description("judge the candidates in shadow on a file or folder of live runs")
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await rollout()).shadow));

  program
    .command("outcomes <file>")
    .description("take in a runtime's canary outcomes")
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await rollout()).outcomes));

  program
    .command("listen")
    .description("receive traces, runs and outcomes on loopback, answer routes, and keep ticking")
    .option("--port <port>", "the port, or 0 for a free one", parseWhole, 4318)
    .option("--watch <dir>", "also read the runs and outcomes that appear in this folder")
    .option("--every <seconds>", "how often to tick", parseSeconds, 10)
    .option(
      "--quiet <seconds>",
      "take a trace as whole once it has been quiet this long",
      parseSeconds,
      QUIET / 1000,
    )
    .option(
      "--gather <seconds>",
      "let live runs gather this long before judging them",
      parseSeconds,
      GATHER / 1000,
    )
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await import("../actions/listen.ts")).listen));

  program
    .command("tick")
    .description("make the transitions that are due, and rewrite the flag file")
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await rollout()).tickOnce));

  program
    .command("route <request>")
    .description('say what serves a request, given as a JSON file such as {"scope": {"tenant": "acme"}}')
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await rollout()).routeRequest));

  program
    .command("routes")
    .description("show what is in service")
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await rollout()).routes));

  for (const [kind, description] of [
    ["rollback", "take a candidate out of service at once"],
    ["quarantine", "take a candidate out of service at once, as unsafe"],
  ] as const) {
    program
      .command(`${kind} <id>`)
      .description(description)
      .option("--reason <text>", "why; it goes into the signed record")
      .action(lazily(async () => (await stopping()).stopCandidate.bind(undefined, kind)));
  }
}

function addCandidateCommands(candidate: Command): void {
  candidate
    .command("add [file]")
    .description("register a candidate file, or the candidate of a saved comparison")
    .requiredOption("--task-class <name>", "the kind of task that it serves")
    .requiredOption("--fallback <name>", "what serves in its place")
    .option(
      "--scope <name=value>",
      "a part of its scope, such as tenant=acme (repeatable)",
      repeatable(String),
    )
    .option("--author <email>", "who wrote it (default: the name on your only key)")
    .option("--name <name>", "what to call it")
    .option("--level <0-4>", "its side-effect level, which its calls can only raise", parseWhole)
    .option("--comparison <id>", "register this comparison's imported candidate, in place of a file")
    .addOption(
      new Option("--type <type>", "with --comparison").choices(["model", "prompt", "agent"]).default("model"),
    )
    .addOption(
      new Option("--shadow <who>", "who runs it on live traffic (default: local)").choices([
        "local",
        "runtime",
      ]),
    )
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await candidates()).add));

  candidate
    .command("show <id>")
    .description("show its gate, approvals, rungs and records")
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await candidates()).show));

  candidate
    .command("cases <id> <predicate>")
    .description("list the cases behind one predicate of its gate")
    .option("--offset <n>", "skip this many", parseWhole, 0)
    .option("--limit <n>", "show this many", parseWhole, 100)
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await candidates()).cases));

  candidate
    .command("check <id> <report>")
    .description(
      "add a JUnit report to its evidence, or a score report with --baseline, or an EvalSet with --outcomes",
    )
    .option("--outcomes <path>", "the EvalSet's outcomes")
    .option("--by-name", "find those by their case's name")
    .option("--name <name>", "what the policy calls this check (default: the file's or the set's name)")
    .option("--baseline <report>", "the baseline's score report")
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await candidates()).check));

  candidate
    .command("allow <id>")
    .description("let shadow run its program, or send live runs to its model")
    .option("--yes", "agree without being asked")
    .action(lazily(async () => (await candidates()).allow));

  for (const [name, kind, description] of [
    ["approve", "approval", "sign that it may serve, on the evidence that it has now"],
    ["reject", "rejection", "sign that it may not serve"],
    ["reopen", "reopening", "let a stopped candidate start again from the first stage"],
    ["endorse", "endorsement", "vouch for its transitions whose key is no longer trusted"],
  ] as const) {
    withSigner(candidate.command(`${name} <id>`))
      .description(description)
      .option("--shown <digest>", 'sign only if it is still as "candidate show" printed it')
      .option(...TRUSTED_REF)
      .action(lazily(async () => (await decisions()).decide.bind(undefined, kind)));
  }

  candidate
    .command("trust-automation")
    .description("let this machine sign transitions in this workspace")
    .action(lazily(async () => (await candidates()).trustThisMachine));
}

function parseSeconds(text: string): number {
  if (!/^\d{1,5}(\.\d+)?$/.test(text)) throw new InvalidArgumentError("Expected a number of seconds.");
  return Number(text);
}
