import { Hono } from "hono";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { digest as digestSchema } from "../ledger/statement.ts";
import { modelSchema } from "../replay/candidate-format.ts";
import { disclosureOf, requireConsent } from "../replay/disclosure.ts";
import { budgetSchema } from "../replay/meter.ts";
import { changeBetween } from "../replay/stored/change.ts";
import { candidatesOf, listReplays, loadPlan, loadReplay, type Replay } from "../replay/stored/replays.ts";
import { forgetReplay, NOT_PAUSED } from "../store/prune.ts";
import { listSides } from "../store/sides.ts";
import { input, source } from "./input.ts";
import type { Session } from "./session.ts";

const chosen = z.union([
  z.object({ file: source }),
  z.object({ spec: modelSchema.omit({ systemFile: true, toolsFile: true }) }),
]);

const plan = z.object({
  baseline: z.object({ digest: digestSchema, name: z.string() }),
  tools: z.string(),
  candidate: chosen,
  noise: chosen.optional(),
  trials: z.int().min(1).max(100).optional(),
  perTurn: z.boolean().optional(),
  unconfined: z.boolean().optional(),
});

const sitting = z.object({
  consent: digestSchema,
  budget: budgetSchema.optional(),
  concurrency: z.int().min(1).max(256).optional(),
  trialBatch: z.int().min(1).optional(),
});

export function replayRoutes(session: Session) {
  /** The job of each replay that this app is running. It goes on whichever view is open. */
  const jobs = new Map<string, string>();
  const withState = (replay: Replay): Replay =>
    jobs.has(replay.id) && replay.state === "paused"
      ? { ...replay, state: "running", pause: undefined }
      : replay;
  return new Hono()
    .basePath("/replays")
    .get("/", (c) => {
      const corpora = listSides(session.store).filter(({ origins }) => origins.includes("imported"));
      return c.json({ replays: listReplays(session.store, 100).map(withState), corpora });
    })
    .post("/preview", input("json", plan), (c) =>
      c.json(session.jobs.start(session.workspace, "previewReplay", session.withPacks(c.req.valid("json")))),
    )
    .post("/", input("json", plan.extend({ consent: digestSchema })), (c) =>
      c.json(session.jobs.start(session.workspace, "prepareReplay", session.withPacks(c.req.valid("json")))),
    )
    .get("/:id", (c) => {
      const { store } = session;
      const replay = withState(loadReplay(store, c.req.param("id")));
      const earlier = listReplays(store, 100).find(
        ({ createdAt, state }) => state === "finished" && createdAt < replay.createdAt,
      );
      const previous =
        earlier && replay.state === "finished"
          ? { name: earlier.candidate.name, change: changeBetween(store, earlier, replay) }
          : undefined;
      return c.json({
        ...replay,
        previous,
        disclosure: disclosureOf(candidatesOf(loadPlan(store, replay.id))),
      });
    })
    .post("/:id/run", input("json", sitting), (c) => {
      const [id, { consent, ...limits }] = [c.req.param("id"), c.req.valid("json")];
      requireConsent(candidatesOf(loadPlan(session.store, id)), consent);
      if (jobs.has(id)) throw new InputError("this replay is running already");
      const { job } = session.jobs.start(session.workspace, "runReplay", { id, ...limits });
      jobs.set(id, job);
      void session.jobs.ending(job).then(() => jobs.delete(id));
      return c.json({});
    })
    .post("/:id/cancel", async (c) => {
      const job = jobs.get(c.req.param("id"));
      if (!job) throw new InputError("this app is not running that replay. Stop it where it was started");
      await session.jobs.cancel(job);
      return c.json({});
    })
    .delete("/:id", (c) => {
      const { id, state } = withState(loadReplay(session.store, c.req.param("id")));
      if (state !== "paused") throw new InputError(NOT_PAUSED);
      return c.json(forgetReplay(session.store, id));
    });
}
