import { Hono } from "hono";
import * as z from "zod";
import { draftFromComparison } from "../evaluate/case-draft.ts";
import { addCase, setFolder, workspaceSets } from "../evaluate/golden.ts";
import { regressionGate } from "../evaluate/regression.ts";
import { forgetEvaluation, listEvaluations, loadEvaluation, loadScore } from "../evaluate/saved.ts";
import { digest as digestSchema } from "../ledger/statement.ts";
import { packFiles, savePack } from "../policy/edit.ts";
import { parsePack } from "../policy/pack-format.ts";
import { budgetSchema } from "../replay/meter.ts";
import { semanticsText } from "../workspace/tools.ts";
import { readDraft } from "./draft.ts";
import { input, source } from "./input.ts";
import type { Session } from "./session.ts";

const scoring = z.object({
  golden: source,
  results: source.optional(),
  runs: source.optional(),
  candidate: source.optional(),
  grader: source.optional(),
  budget: budgetSchema.optional(),
  consent: digestSchema.optional(),
});

const evalSet = z.object({ set: source, outcomes: source.optional(), byName: z.boolean().optional() });
const gating = z.object({ baseline: digestSchema, better: z.stringbool() });
const draft = z.object({ comparison: digestSchema, number: z.int().min(1), named: z.array(z.string()) });
const pack = z.object({ file: z.string(), text: z.string() });

export function evaluationRoutes(session: Session) {
  const { jobs } = session;
  return new Hono()
    .get("/evaluations", (c) =>
      c.json({ evaluations: listEvaluations(session.store), sets: workspaceSets(session.workspace) }),
    )
    .post("/evaluations/score", input("json", scoring), (c) =>
      c.json(
        jobs.start(session.workspace, "score", {
          ...c.req.valid("json"),
          tools: semanticsText(session.workspace),
        }),
      ),
    )
    .post("/evaluations/drift", input("json", z.object({ golden: source, recent: source })), (c) =>
      c.json(jobs.start(session.workspace, "drift", c.req.valid("json"))),
    )
    .post("/evaluations/evalset", input("json", evalSet), (c) =>
      c.json(jobs.start(session.workspace, "evalset", c.req.valid("json"))),
    )
    .get("/evaluations/:id", (c) => c.json(loadEvaluation(session.store, c.req.param("id"))))
    .get("/evaluations/:id/gate", input("query", gating), (c) => {
      const [{ store }, { baseline, better }] = [session, c.req.valid("query")];
      return c.json(
        regressionGate(loadScore(store, baseline), loadScore(store, c.req.param("id")), {
          requireBetter: better,
        }),
      );
    })
    .delete("/evaluations/:id", (c) => {
      forgetEvaluation(session.store, c.req.param("id"));
      return c.json({});
    })
    .post("/golden/draft", input("json", draft), (c) => {
      const { comparison, number, named } = c.req.valid("json");
      return c.json(draftFromComparison(session.store, session.comparison(comparison), number, named));
    })
    .post("/golden/cases", input("json", z.object({ set: z.string(), text: z.string() })), (c) => {
      const { set, text } = c.req.valid("json");
      return c.json({ file: addCase(setFolder(session.workspace, set), text) });
    })
    .get("/policy-packs", (c) => c.json({ packs: packFiles(session.workspace) }))
    .put("/policy-packs", input("json", pack.extend({ was: z.string() })), (c) => {
      savePack(session.workspace, c.req.valid("json"));
      return c.json({});
    })
    .post("/policy-packs/parse", input("json", pack), (c) => {
      const { file, text } = c.req.valid("json");
      return c.json(readDraft(() => ({ digest: parsePack(text, file).digest })));
    })
    .post("/policy-packs/flips", input("json", pack), (c) =>
      c.json(jobs.start(session.workspace, "packFlips", c.req.valid("json"))),
    );
}
