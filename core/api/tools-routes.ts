import { Hono } from "hono";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { readToolDefinitions } from "../import/tool-definitions.ts";
import { digest as digestSchema } from "../ledger/statement.ts";
import { parseSemantics, semanticsSchema, type ToolSpec } from "../semantics/semantics.ts";
import { listSides } from "../store/sides.ts";
import { withTools } from "../tools/edit.ts";
import { saveSemantics, semanticsText } from "../workspace/tools.ts";
import { readDraft } from "./draft.ts";
import { input, source } from "./input.ts";
import type { Session } from "./session.ts";

const text = z.object({ text: z.string() });
const edits = z.array(z.tuple([z.string(), semanticsSchema.shape.tools.valueType.nullable()]));

/** Suggesting, editing and saving the tool semantics. A draft is text that the page holds. */
export function toolsRoutes(session: Session) {
  return new Hono()
    .basePath("/tools")
    .get("/", (c) => {
      const sides = listSides(session.store).map(({ digest }) => digest);
      return c.json({ text: semanticsText(session.workspace), sides });
    })
    .put("/", input("json", text.extend({ was: z.string() })), (c) => {
      saveSemantics(session.workspace, c.req.valid("json"));
      return c.json({});
    })
    .post("/parse", input("json", text), (c) => c.json(readDraft(() => toolsIn(c.req.valid("json").text))))
    .post("/edit", input("json", text.extend({ edits })), (c) => {
      const { text, edits } = c.req.valid("json");
      return c.json({ text: withTools(text, edits) });
    })
    .post(
      "/suggestions",
      input("json", z.object({ sides: z.array(digestSchema), definitions: source.optional() })),
      async (c) => {
        const { sides, definitions: file } = c.req.valid("json");
        const definitions = file ? await readToolDefinitions(file.path) : [];
        if (!definitions)
          throw new InputError(`${file?.name}: not a list of MCP, OpenAI or Anthropic tool definitions`);
        return c.json(session.jobs.start(session.workspace, "suggest", { sides, definitions }));
      },
    )
    .post("/flips", input("json", z.object({ id: z.string(), tools: z.string() })), (c) =>
      c.json(session.jobs.start(session.workspace, "flips", c.req.valid("json"))),
    );
}

function toolsIn(text: string): { tools: [string, ToolSpec][]; digest: string } {
  const { spec, digest } = parseSemantics(text, "tools.yaml");
  return { tools: Object.entries(spec.tools), digest };
}
