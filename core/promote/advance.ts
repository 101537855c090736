import { dirname } from "node:path";
import { InputError, messageOf } from "../errors.ts";
import type { Digest } from "../json/digest.ts";
import { automationSigner } from "../keys/automation.ts";
import type { Signer } from "../keys/signer.ts";
import { whyUnknown } from "../ledger/trust.ts";
import { emit } from "../telemetry/telemetry.ts";
import type { Assessment } from "./assess.ts";
import { happening } from "./describe.ts";
import { Desk, type Site } from "./desk.ts";
import type { State } from "./lifecycle.ts";
import { dueMove, type Move } from "./moves.ts";
import { flagFile, publish, readPublished, withdraw } from "./publish.ts";
import { routeTable } from "./route-table.ts";

export interface Transition {
  id: string;
  name: string;
  state: State;
  record: Digest;
  /** Such as "moved from replay to shadow". */
  what: string;
  reason: string;
}

export interface Advanced {
  desk: Desk;
  transitions: Transition[];
  /** What was due, but could not be done. */
  problems: string[];
}

const ATTEMPTS = 5;

export const UNTRUSTED_AUTOMATION =
  'This workspace does not trust this machine\'s automation key, so nothing moves up from here. Run "countersign candidate trust-automation".';

/** Makes every transition that is due, and publishes the result. Doing it again changes nothing. */
export async function advance(site: Site, now: Date, standIn?: Signer): Promise<Advanced> {
  const transitions: Transition[] = [];
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const desk = await Desk.open(site, now);
      const problems = new Set<string>();
      for (let assessment of desk.assessments) {
        for (
          let move = dueMove(assessment, desk.situation);
          move;
          move = dueMove(assessment, desk.situation)
        ) {
          const signer = move.body.kind === "advance" ? trustedSigner(desk, standIn) : automationSigner();
          if (!signer) {
            problems.add(UNTRUSTED_AUTOMATION);
            break;
          }
          assessment = await transit(desk, assessment, move, signer);
          const { id, manifest, state, heads } = assessment.history;
          const [record = ""] = heads;
          transitions.push({
            id,
            name: manifest.name,
            state,
            record,
            what: happening(move.body),
            reason: move.reason,
          });
        }
      }
      if (await publishFrom(desk, problems)) return { desk, transitions, problems: [...problems] };
    }
    throw new InputError("the ledger keeps changing, so nothing could be published. Try again");
  } catch (error) {
    // What cannot be worked out must not go on serving.
    withdraw(site.workspace, { refusal: messageOf(error) });
    throw error;
  }
}

/** A flag file that was published under a trusted ref stays under it, or the app would serve from the working copy. */
async function publishFrom(own: Desk, problems: Set<string>): Promise<boolean> {
  const { workspace } = own.site;
  const trustedRef = own.site.trustedRef ?? readPublished(workspace).trustedRef;
  let desk = own;
  try {
    if (trustedRef !== own.site.trustedRef)
      desk = await Desk.open({ ...own.site, trustedRef }, new Date(own.now));
  } catch (error) {
    withdraw(workspace, { refusal: messageOf(error) });
    problems.add(
      `The flag file goes by ${trustedRef}, and serves nothing now: ${messageOf(error)}. To go by the working copy, delete ${dirname(flagFile(workspace))}`,
    );
    return true;
  }
  return publish(workspace, routeTable(desk.assessments, desk.situation), desk.seen, desk.now, trustedRef);
}

/** Records one move, and tells telemetry of it. */
export async function transit(
  desk: Desk,
  before: Assessment,
  move: Move,
  signer: Signer,
): Promise<Assessment> {
  const { subject: id, state: from } = before.history;
  const after = await desk.record(id, move, signer);
  const { heads, state: to } = after.history;
  const { kind } = move.body;
  const facts = { id, record: heads[0], from, to, risk: after.level };
  if (kind === "advance" || "window" in move.body)
    void emit("gate.decision", { ...facts, kind: "promotion", passed: kind === "advance" });
  void emit("transition", { ...facts, kind });
  return after;
}

/** An advance by an untrusted key would count for nothing, and leave the ledger untrusted. */
export function trustedSigner({ situation }: Desk, standIn?: Signer): Signer | undefined {
  return [automationSigner(), standIn].find(
    (signer) => signer && !whyUnknown(situation.trust, signer.principal, signer.publicKey),
  );
}
