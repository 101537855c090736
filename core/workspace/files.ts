import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileError, InputError } from "../errors.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Decodes a file that a person wrote. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new InputError(`${name}: not UTF-8 text. Save it again as UTF-8`);
  }
}

export function readText(path: string, name: string = path): string {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw fileError(name, error);
  }
  return decodeText(bytes, name);
}

/** The paths in a folder whose names fit, in order. Hidden files are left out, and an absent folder has none. */
export function filesIn(folder: string, fits: RegExp): string[] {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith(".") && fits.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw fileError(folder, error);
  }
}
