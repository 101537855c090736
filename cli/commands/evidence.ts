import type { Command } from "commander";
import { lazily, withEvidenceOptions } from "../options.ts";
import { TRUSTED_REF } from "./ledger.ts";

const actions = () => import("../actions/evidence.ts");

export function addEvidenceCommands(program: Command): void {
  withEvidenceOptions(program.command("pack <id|baseline> [candidate]"))
    .description("write a comparison's runs, semantics and decisions as one file")
    .requiredOption("--out <file>", "the file to write")
    .action(lazily(async () => (await actions()).pack));

  program
    .command("open <pack>")
    .description("load a pack into the workspace, to review and sign")
    .action(lazily(async () => (await actions()).open));

  withEvidenceOptions(program.command("check <pack|baseline> [candidate]"))
    .summary("the gate for CI: is this evidence a pass, or approved?")
    .description(
      "Exits 0 only if no rejection of the candidate stands, and the comparison passes or a trusted approval covers exactly this evidence.",
    )
    .option(...TRUSTED_REF)
    .action(lazily(async () => (await import("../actions/check.ts")).check));

  program
    .command("forget <id>")
    .description("erase a comparison and its runs; decisions and the ledger stay")
    .action(lazily(async () => (await actions()).forget));

  program
    .command("prune")
    .description("erase the runs that no comparison uses")
    .action(lazily(async () => (await actions()).pruneWorkspace));
}
