import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_LIMITS } from "../../core/evaluate/limits.ts";
import { lazily, POLICY_PACK, parseWhole, repeatable, withBudgetOptions } from "../options.ts";

const golden = () => import("../actions/golden.ts");
const saved = () => import("../actions/evaluations.ts");
const policy = () => import("../actions/policy.ts");
const files = () => import("../actions/validate.ts");

const SAVE = ["--save", "also keep the result in the workspace, to see it in the app"] as const;
const TOOLS = ["--tools <file>", "the tool semantics (default: the workspace's tools.yaml)"] as const;

export function addEvaluateCommands(program: Command): void {
  withBudgetOptions(program.command("score"))
    .summary("score a golden set")
    .description("Scores a golden set and writes its report. It exits 0 once there is one: gate judges it.")
    .requiredOption("--golden <dir>", "the golden set")
    .option("--results <file>", "recorded results, as JSON Lines")
    .option("--runs <file>", "traces, whose cases are the set's ids")
    .option("--case-from <path>", "with --runs, take each run's case from this field")
    .option("--candidate <file>", "a candidate to run on each case")
    .option("--grader <file>", "the endpoint that grades rubrics")
    .option("--out <file>", "write the report here")
    .option("--show-held-out", "name the held-out cases, with their reasons")
    .option(...TOOLS)
    .option(...SAVE)
    .action(lazily(async () => (await golden()).score));

  program
    .command("gate")
    .summary("compare two score reports")
    .description("Compares two score reports. Exits 0 to promote, 1 to roll back, 2 for bad input.")
    .requiredOption("--baseline <report>", "the baseline's report")
    .requiredOption("--candidate <report>", "the candidate's report")
    .option(
      "--max-pass-drop <rate>",
      "how far the pass rate may fall",
      parseLimit,
      DEFAULT_LIMITS.maxPassDrop,
    )
    .option(
      "--max-cost-increase <share>",
      "how far cost may rise, as a share",
      parseLimit,
      DEFAULT_LIMITS.maxCostIncrease,
    )
    .option(
      "--max-error-increase <rate>",
      "how far the error rate may rise",
      parseLimit,
      DEFAULT_LIMITS.maxErrorIncrease,
    )
    .option("--require-better", "fail unless a paired test shows the candidate to be better")
    .action(lazily(async () => (await import("../actions/gate.ts")).gate));

  program
    .command("drift <recent>")
    .description("compare recent traces or inputs with a golden set's, and exit 1 on an alert")
    .requiredOption("--golden <dir>", "the golden set")
    .option(...SAVE)
    .action(lazily(async () => (await golden()).drift));

  program
    .command("regression-case <from> <case>")
    .description(
      "draft a golden case from one in a comparison or a trace file, with personal values replaced",
    )
    .option("--replace <value>", "another value to replace (repeatable)", repeatable(String))
    .option("--golden <dir>", "add it to this set, once you have seen it")
    .option("--yes", "add it without being asked")
    .action(lazily(async () => (await import("../actions/regression-case.ts")).regressionCase));

  program
    .command("evalset <file> [outcomes]")
    .description("check a file or folder of outcomes against an EvalSet, and exit as compare does")
    .option("--by-name", "find outcomes by their case's name, and not by the set's digests")
    .option(...SAVE)
    .action(lazily(async () => (await golden()).evalset));

  const evaluations = program.command("evaluations").description("list, show or forget saved evaluations");
  evaluations
    .command("list", { isDefault: true })
    .description("list them")
    .action(lazily(async () => (await saved()).list));
  evaluations
    .command("show <id>")
    .description("show one")
    .action(lazily(async () => (await saved()).show));
  evaluations
    .command("forget <id>")
    .description("erase one")
    .action(lazily(async () => (await saved()).forget));

  addPolicyCommands(program.command("policy").description("hold runs to policy packs"));

  program
    .command("validate <files...>")
    .description("check the structure of any file that Countersign reads, and exit 0 or 2")
    .option("--kind <kind>", "what the files are (default: told from their content)")
    .action(lazily(async () => (await files()).validateFiles));

  program
    .command("schema <kind>")
    .description("print the JSON Schema of a kind of file")
    .action(lazily(async () => (await files()).schema));
}

function addPolicyCommands(command: Command): void {
  command
    .command("check <runs>")
    .description("list the calls that the packs do not allow, and exit as compare does")
    .option(...POLICY_PACK)
    .option(...TOOLS)
    .action(lazily(async () => (await policy()).check));
  command
    .command("flips <old> <new> [runs]")
    .description("list the calls whose decision a new pack would change (default: in the workspace's runs)")
    .option("--limit <count>", "how many calls to list for each change", parseWhole, 20)
    .option(...TOOLS)
    .action(lazily(async () => (await policy()).flips));
}

function parseLimit(text: string): number {
  if (!(text.trim() && Number(text) >= 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError("Expected a number, 0 or more, such as 0.05.");
  return Number(text);
}
