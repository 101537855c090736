import { Hono } from "hono";
import * as z from "zod";
import { digest as digestSchema } from "../ledger/statement.ts";
import { DECISION_KINDS, signDecision } from "../promote/decide.ts";
import { detailsSchema, trustAutomation } from "../promote/register.ts";
import { stop } from "../promote/stop.ts";
import { input, source } from "./input.ts";
import type { Session } from "./session.ts";
import { signing, withSigner } from "./signing.ts";

const registration = z.object({
  origin: z.union([
    z.object({ file: source }),
    z.object({ comparison: digestSchema, type: z.enum(["model", "prompt", "agent"]) }),
  ]),
  details: detailsSchema,
});

const page = z.object({ predicate: z.string(), offset: z.coerce.number<string>().int().min(0) });
const check = z.union([
  z.object({ report: source }),
  z.object({ evaluation: digestSchema, against: digestSchema.optional() }),
]);
const PAGE = 50;

export function promotionRoutes(session: Session) {
  const { jobs } = session;
  return (
    new Hono()
      .get("/candidates", async (c) =>
        c.json({
          ...(await jobs.run(session.workspace, "candidates", null)),
          problems: session.ticker.problems,
        }),
      )
      .post("/candidates", input("json", registration), (c) =>
        c.json(jobs.start(session.workspace, "register", c.req.valid("json"))),
      )
      .get("/candidates/:id", async (c) =>
        c.json(await jobs.run(session.workspace, "candidate", c.req.param("id"))),
      )
      .get("/candidates/:id/cases", input("query", page), async (c) => {
        const wanted = { id: c.req.param("id"), ...c.req.valid("query"), limit: PAGE };
        return c.json(await jobs.run(session.workspace, "candidateCases", wanted));
      })
      .post(
        "/candidates/:id/sign",
        input("json", signing.extend({ kind: z.enum(DECISION_KINDS) })),
        async (c) => {
          const { workspace, store } = session;
          const decision = await withSigner(c.req.valid("json"));
          await signDecision({ workspace, store }, c.req.param("id"), decision, decision.now);
          return c.json({});
        },
      )
      // On this thread, so that it never waits behind a job.
      .post(
        "/candidates/:id/stop",
        input("json", z.object({ kind: z.enum(["rollback", "quarantine"]) })),
        async (c) =>
          c.json(
            await stop(session.workspace, c.req.param("id"), c.req.valid("json").kind, { now: new Date() }),
          ),
      )
      .post("/candidates/:id/allow", input("json", z.object({ consent: digestSchema })), async (c) =>
        c.json(
          await jobs.run(session.workspace, "allowShadow", { id: c.req.param("id"), ...c.req.valid("json") }),
        ),
      )
      .post("/candidates/:id/checks", input("json", check), (c) =>
        c.json(
          jobs.start(session.workspace, "candidateCheck", { id: c.req.param("id"), ...c.req.valid("json") }),
        ),
      )
      .post("/shadow", input("json", source), (c) =>
        c.json(jobs.start(session.workspace, "shadow", c.req.valid("json"))),
      )
      .post("/outcomes", input("json", source), (c) =>
        c.json(jobs.start(session.workspace, "outcomes", c.req.valid("json"))),
      )
      .post("/tick", (c) => c.json(jobs.start(session.workspace, "tick", { isRoutine: false })))
      .post("/automation/trust", (c) => c.json({ added: trustAutomation(session.workspace) }))
  );
}
