import { InputError } from "../../errors.ts";
import { asText, isObject, type Json } from "../../json/exact.ts";
import type { Scope } from "../../runs/scope.ts";

// The labels that people put on their runs, wherever the record keeps its messages.

export const STOPPED = ["truncated", "failed"] as const;
export const FEEDBACK = ["positive", "negative", "resolved"] as const;

export function readScope(scope: Json | undefined): Scope | undefined {
  if (scope === undefined || scope === null) return undefined;
  if (!isObject(scope)) throw new InputError("scope must be an object");
  const entries = Object.entries(scope).flatMap(([key, value]) =>
    value == null ? [] : [[key, asText(value)]],
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
