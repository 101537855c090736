import { isObject, type Json } from "../json/exact.ts";

/** One personal value, and what stands for it everywhere. */
export interface Replacement {
  kind: string;
  from: string;
  to: string;
}

/** Each kind of personal value: the keys that hold one, how it looks in prose, and its nth stand-in. */
const KINDS: { kind: string; key: RegExp; looks?: RegExp; standIn(n: number): string }[] = [
  {
    kind: "email",
    key: /e_?mail(_address)?$/,
    looks: /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g,
    standIn: (n) => `person${n}@example.com`,
  },
  {
    kind: "secret",
    key: /(password|secret|token|api_?key)$/,
    looks: /\b(?:sk|pk|ghp|xox[bp])[-_][\w-]{12,}/g,
    standIn: (n) => `secret-${n}`,
  },
  {
    kind: "account",
    key: /(iban|ssn|passport|last_four|last4|(card|account|tax|licen[cs]e)_?(number|no))$/,
    looks:
      /\b(?:[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?|\d{4}(?:[ -]?\d{4}){2}[ -]?\d{1,7}|\d{3}-\d{2}-\d{4})\b/g,
    standIn: (n) => String(9_000_000 + n),
  },
  {
    kind: "phone",
    key: /(phone|mobile|fax)(_?number)?$/,
    looks: /\+\d[\d ().-]{6,16}\d|(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b/g,
    standIn: (n) => `+1 202 555 ${String(100 + n).padStart(4, "0")}`,
  },
  {
    kind: "IP address",
    key: /(^|_)ip(_address)?$/,
    looks: /\b\d{1,3}(?:\.\d{1,3}){3}\b/g,
    standIn: (n) => `192.0.2.${n}`,
  },
  {
    kind: "birth date",
    key: /(^dob|birth_?(date|day)|date_of_birth)$/,
    standIn: (n) => new Date(Date.UTC(1990, 0, n)).toISOString().slice(0, 10),
  },
  {
    kind: "name",
    key: /^(name|surname|customer|passenger|recipient|(first|last|middle|full|given|family|user|customer|contact)_?name)$/,
    standIn: (n) => `Person${n}`,
  },
  {
    kind: "address",
    key: /(address_?\d?|street|^line_?\d|zip(_?code)?|post(al)?_?code)$/,
    looks:
      /\b\d{1,5}(?: [A-Z][a-z]+){1,3} (?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Row|Way|Court|Boulevard)\b/g,
    standIn: (n) => `Address${n}`,
  },
  { kind: "id", key: /^(user|customer|member|account|patient|payment)_?id$/, standIn: (n) => `id_${n}` },
];

/** Anything shorter would also replace ordinary words. It is still replaced where it is a whole value. */
const SHORTEST_IN_PROSE = 3;

/** Learns a case's personal values, and then replaces each with the same stand-in wherever it occurs. */
export class Anonymiser {
  readonly #known = new Map<string, Replacement>();
  readonly #used = new Set<Replacement>();

  /** `named` are values that a person has pointed out. */
  constructor(sources: (Json | undefined)[], named: string[] = []) {
    for (const value of named) this.#add("named", value, (n) => `Value${n}`);
    for (const source of sources) this.#learn(source, "");
  }

  get replacements(): Replacement[] {
    return [...this.#used];
  }

  replaced(value: Json): Json {
    const escaped = [...this.#known.values()]
      .map(({ from }) => from)
      .sort((a, b) => b.length - a.length)
      .map((text) => [RegExp.escape(text), text.length] as const)
      .map(([text, length]) => (length < SHORTEST_IN_PROSE ? `^${text}$` : text));
    // Scripts that put no space between words have no edges to ask for.
    const edge = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]";
    return this.#replace(
      value,
      new RegExp(`(?<!${edge})(?:${escaped.join("|") || "(?!)"})(?!${edge})`, "giu"),
    );
  }

  #replace(value: Json, pattern: RegExp): Json {
    const swap = (text: string): string =>
      text.replace(pattern, (found) => {
        const replacement = this.#known.get(found.toLowerCase());
        if (replacement) this.#used.add(replacement);
        return replacement?.to ?? "Value";
      });
    if (typeof value === "string") return swap(value);
    if (Array.isArray(value)) return value.map((item) => this.#replace(item, pattern));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [swap(key), this.#replace(item ?? null, pattern)]),
      );
    const digits = JSON.stringify(value);
    return this.#known.has(digits) && /^\d/.test(digits) ? Number(swap(digits)) : value;
  }

  #learn(value: Json | undefined, key: string): void {
    if (value === undefined || value === null || typeof value === "boolean") return;
    if (Array.isArray(value)) for (const item of value) this.#learn(item, key);
    else if (isObject(value)) {
      for (const [name, item] of Object.entries(value)) {
        this.#learn(name, "");
        this.#learn(item, name.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, "_").toLowerCase());
      }
    } else {
      for (const { kind, key: holds, looks, standIn } of KINDS) {
        if (typeof value !== "string") {
          if (holds.test(key))
            this.#add(kind, JSON.stringify(value), (n) => String(8_000_000 + this.#known.size + n));
          continue;
        }
        for (const [found] of looks ? value.matchAll(looks) : []) this.#add(kind, found, standIn);
        // Prose often uses only a part of a name.
        if (holds.test(key))
          for (const part of kind === "name" ? value.split(/\s+/) : [value]) this.#add(kind, part, standIn);
      }
    }
  }

  #add(kind: string, value: string, standIn: (n: number) => string): void {
    const from = value.trim();
    if (from === "" || this.#known.has(from.toLowerCase())) return;
    const count = this.#known
      .values()
      .filter((known) => known.kind === kind)
      .toArray().length;
    this.#known.set(from.toLowerCase(), { kind, from, to: standIn(count + 1) });
  }
}
