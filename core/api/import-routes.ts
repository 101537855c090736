import { createWriteStream, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { Hono } from "hono";
import * as z from "zod";
import { fileError } from "../errors.ts";
import { digest as digestSchema } from "../ledger/statement.ts";
import { recipeSchema } from "../review/pack-format.ts";
import { NO_SEMANTICS } from "../semantics/semantics.ts";
import { adoptSemantics, readSemantics } from "../workspace/tools.ts";
import { input, source } from "./input.ts";
import type { Session } from "./session.ts";

const sideInput = source.extend({
  caseFrom: z.string().min(1).optional(),
  where: z.object({ field: z.string().min(1), values: z.array(z.string()).min(1) }).optional(),
  feedbackFrom: z.object({ score: z.string(), atLeast: z.number() }).optional(),
});

const sideRef = z.object({ digest: digestSchema, name: z.string() });

const comparisonRequest = z.object({
  baseline: sideRef,
  candidate: sideRef,
  tools: recipeSchema.shape.tools.default(NO_SEMANTICS),
  pairs: recipeSchema.shape.pairs.default([]),
  candidateFiles: recipeSchema.shape.candidateFiles.default([]),
});

const upload = z.object({ batch: z.uuid() });

/** From files to a stored comparison. Each long step answers with a job. */
export function importRoutes(session: Session) {
  return (
    new Hono()
      // A browser knows no paths, so it sends a copy. The files of one folder share a batch.
      .put(
        "/uploads/:batch",
        input("param", upload),
        input("query", z.object({ name: z.string().min(1) })),
        async (c) => {
          const [{ batch }, { name }] = [c.req.valid("param"), c.req.valid("query")];
          const path = session.scratch.path(batch, name);
          await pipeline(c.req.raw.body ?? [], createWriteStream(path)).catch((error) => {
            rmSync(path, { force: true });
            throw fileError(name, error);
          });
          // The file itself, or the folder that its name starts with.
          return c.json({ path: session.scratch.path(batch, name.split("/")[0] ?? name) });
        },
      )
      .delete("/uploads/:batch", input("param", upload), (c) => {
        rmSync(session.scratch.path(c.req.valid("param").batch), { recursive: true, force: true });
        return c.json({});
      })
      .post("/semantics", input("json", source), (c) => {
        const { path, name = path } = c.req.valid("json");
        return c.json({ name, text: readSemantics(path, name).text });
      })
      .post("/imports", input("json", sideInput), (c) =>
        c.json(session.jobs.start(session.workspace, "import", c.req.valid("json"))),
      )
      .post("/previews", input("json", comparisonRequest), (c) =>
        c.json(session.jobs.start(session.workspace, "preview", session.withPacks(c.req.valid("json")))),
      )
      .post("/comparisons", input("json", comparisonRequest), (c) => {
        adoptSemantics(session.workspace, c.req.valid("json").tools);
        return c.json(
          session.jobs.start(session.workspace, "compare", session.withPacks(c.req.valid("json"))),
        );
      })
      .post("/packs", input("json", source), (c) =>
        c.json(session.jobs.start(session.workspace, "open", c.req.valid("json"))),
      )
  );
}
