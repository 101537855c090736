import { REFUND, recordedRuns } from "../../fixtures/demo/plans.ts";
import { project, SIDES, TOOLS } from "./project.ts";

export const CASES = 400;
export const HERE = ["--workspace", "."];
export const SAVE = ["compare", ...SIDES, ...TOOLS, "--save", ...HERE];
export const STORE = ".countersign/private/store.db";

export const decision = (id) => ["decide", id, "--all", "--as", "intended", "--reason", "Wanted"];

/** Every case holds, and a key is set up. */
export function held() {
  const baseline = recordedRuns(REFUND, 1, CASES);
  const folder = project({
    baseline,
    candidate: JSON.parse(JSON.stringify(baseline).replaceAll("refund-", "again-")),
  });
  folder.write("plan.yaml", REFUND.text);
  folder.run(["key", "add", "ana@example.com", folder.sshKey("key"), ...HERE]);
  return folder;
}
