import { Hono } from "hono";
import * as z from "zod";
import { coverageOf } from "../report/coverage.ts";
import { REPORT_FORMATS } from "../report/formats.ts";
import { caseDetail, caseTexts, PARTS } from "../review/case-detail.ts";
import { listCases, markOpened, placeOf } from "../review/cases.ts";
import { causesOf, facetsOfCause } from "../review/causes.ts";
import { decide, decideAsBefore, offeredDecisions, undo } from "../review/decisions.ts";
import { outdatedIn } from "../review/outdated.ts";
import { RULINGS } from "../review/rulings.ts";
import { changeDecisions, standings } from "../review/sign-off.ts";
import { listComparisons } from "../store/comparisons.ts";
import { download } from "./download.ts";
import { input } from "./input.ts";
import type { Session } from "./session.ts";

const whole = z.coerce.number<string>().int().nonnegative();
const page = z.object({ offset: whole.default(0), limit: whole.max(500).default(100) });
const oneCase = z.object({ id: z.string(), number: whole });
const trial = z.object({ trial: whole.default(0) });

const caseFilter = z.object({
  facet: z.string().optional(),
  verdict: z.enum(["pass", "hold", "unverifiable"]).optional(),
  kind: z.string().optional(),
  tool: z.string().optional(),
  search: z.string().optional(),
  undecided: z.stringbool().optional(),
});

const textsQuery = trial.extend({
  part: z.enum(PARTS),
  baseline: whole.optional(),
  candidate: whole.optional(),
});

// Strict, since a misspelt key would widen a decision to everything.
const selector = z.strictObject({
  items: z.array(z.string()).optional(),
  cases: z.array(z.int()).optional(),
  exceptCases: z.array(z.int()).optional(),
  facet: z.string().optional(),
  kind: z.string().optional(),
  tool: z.string().optional(),
  undecided: z.boolean().optional(),
});

const decision = z.object({ selector, ruling: z.enum(RULINGS), reason: z.string().max(2000).default("") });

export function reviewRoutes(session: Session) {
  return new Hono()
    .basePath("/comparisons")
    .get("/", input("query", page), async (c) => {
      const { limit, offset } = c.req.valid("query");
      const summaries = listComparisons(session.store, limit, offset);
      const standingOf = await standings(session.workspace);
      return c.json(summaries.map((summary) => ({ ...summary, standing: standingOf(summary.evidence) })));
    })
    .get("/:id", async (c) => {
      const comparison = session.comparison(c.req.param("id"));
      const { summary, recipe } = comparison;
      const standing = (await standings(session.workspace))(summary.evidence);
      const outdated = outdatedIn(session.workspace, summary.evidence);
      return c.json({ ...summary, recipe, standing, outdated, coverage: coverageOf(summary) });
    })
    .get("/:id/causes", (c) => {
      const comparison = session.comparison(c.req.param("id"));
      const offered = offeredDecisions(session.store, comparison);
      return c.json({ causes: causesOf(session.store, comparison), offered });
    })
    .get("/:id/facets", input("query", z.object({ kind: z.string(), tool: z.string() })), (c) => {
      const { kind, tool } = c.req.valid("query");
      return c.json(
        facetsOfCause(session.store, session.comparison(c.req.param("id")), { kind, tool: tool || null }),
      );
    })
    .delete("/:id", (c) => c.json(session.jobs.start(session.workspace, "forget", { id: c.req.param("id") })))
    .get("/:id/cases", input("query", caseFilter.extend(page.shape)), (c) => {
      const { offset, limit, ...filter } = c.req.valid("query");
      return c.json(
        listCases(session.store, session.comparison(c.req.param("id")), filter, { offset, limit }),
      );
    })
    .get("/:id/cases/:number", input("param", oneCase), input("query", trial), (c) => {
      const { id, number } = c.req.valid("param");
      return c.json(caseDetail(session.store, session.comparison(id), number, c.req.valid("query").trial));
    })
    .get("/:id/cases/:number/place", input("param", oneCase), input("query", caseFilter), (c) => {
      const { id, number } = c.req.valid("param");
      return c.json({ place: placeOf(session.store, session.comparison(id), c.req.valid("query"), number) });
    })
    .get("/:id/cases/:number/texts", input("param", oneCase), input("query", textsQuery), (c) => {
      const [{ id, number }, { trial, ...request }] = [c.req.valid("param"), c.req.valid("query")];
      return c.json(caseTexts(session.store, session.comparison(id), number, trial, request));
    })
    .post("/:id/cases/:number/opened", input("param", oneCase), (c) => {
      const { id, number } = c.req.valid("param");
      markOpened(session.store, session.comparison(id), number);
      return c.json({});
    })
    .post("/:id/decisions", input("json", decision), async (c) => {
      const { selector, ...made } = c.req.valid("json");
      const comparison = session.comparison(c.req.param("id"));
      const decidedAt = new Date().toISOString();
      return c.json({
        items: await changeDecisions(session.workspace, session.store, comparison, (isSigned) =>
          decide(session.store, comparison, selector, { ...made, decidedAt }, isSigned),
        ),
      });
    })
    .post(
      "/:id/undo",
      input("json", z.object({ selector: selector.extend({ latest: z.boolean().optional() }) })),
      async (c) => {
        const comparison = session.comparison(c.req.param("id"));
        return c.json({
          items: await changeDecisions(session.workspace, session.store, comparison, (isSigned) =>
            undo(session.store, comparison, c.req.valid("json").selector, isSigned),
          ),
        });
      },
    )
    .post("/:id/as-before", input("json", z.object({ selector })), (c) => {
      const comparison = session.comparison(c.req.param("id"));
      return c.json({
        items: decideAsBefore(session.store, comparison, c.req.valid("json").selector, new Date()),
      });
    })
    .post("/:id/pack", (c) =>
      download(session, (path) =>
        session.jobs.start(session.workspace, "pack", { id: c.req.param("id"), path }),
      ),
    )
    .post("/:id/report", input("json", z.object({ format: z.enum(REPORT_FORMATS) })), (c) =>
      download(session, (path) =>
        session.jobs.start(session.workspace, "report", {
          id: c.req.param("id"),
          path,
          ...c.req.valid("json"),
        }),
      ),
    );
}
