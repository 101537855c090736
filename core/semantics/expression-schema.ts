import * as z from "zod";
import { messageOf } from "../errors.ts";
import { compileExpression } from "./condition.ts";

/** CEL in a file that a person wrote. */
export const expressionSchema = z
  .string("expected a CEL expression, as text")
  .superRefine((source, context) => {
    try {
      compileExpression(source);
    } catch (error) {
      context.addIssue(`not a CEL expression (${messageOf(error).replace("<input>:", "at ")})`);
    }
  });
