import { exactNumber, type Json } from "../json/exact.ts";

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in";

export type Term =
  | { kind: "literal"; value: Json }
  | { kind: "path"; path: string }
  | { kind: "list"; items: Term[] }
  | { kind: "not" | "negate" | "len"; operand: Term }
  | { kind: "or" | "and" | "+" | "-" | Comparison; left: Term; right: Term };

/** An assertion that cannot be parsed or worked out. Its case fails. */
export class AssertionFault extends Error {}

/** These bound how deep parsing and evaluation recurse. */
const MAX_LENGTH = 100_000;
const MAX_TOKENS = 2000;
const MAX_DEPTH = 64;

/** Within a path, a dash is part of a step's id unless a number or another path follows it. */
const TOKEN =
  /\s+|#.*|(\d+(?:\.\d+)?(?:e[+-]?\d+)?(?!\w)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{L}_][\p{L}\d_]*(?:\.[\p{L}\d_]+(?:-(?!(?:input|steps|run)\.|len\()(?:\p{L}|\d+(?=\.\p{L}))[\p{L}\d_]*)*)*|[=!<>]=|[<>+\-()[\],])/iuy;
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "in"] as const;
const KEYWORDS = ["and", "or", "not", "in"];
const CONSTANTS = new Map<string, Json>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const ESCAPES: Record<string, string> = {
  n: "\n",
  t: "\t",
  r: "\r",
  '"': '"',
  "'": "'",
  "\\": "\\",
  "/": "/",
};

/** Throws an `AssertionFault` that says where. */
export function parseAssertion(source: string): Term {
  return new Parser(source).whole();
}

class Parser {
  readonly #source: string;
  readonly #tokens: { text: string; at: number }[] = [];
  #next = 0;
  #depth = 0;

  constructor(source: string) {
    this.#source = source;
    if (source.length > MAX_LENGTH)
      this.#fail(`longer than the limit of ${MAX_LENGTH} characters`, MAX_LENGTH);
    for (let at = 0; at < source.length; at = TOKEN.lastIndex) {
      TOKEN.lastIndex = at;
      const [all, text] = TOKEN.exec(source) ?? [];
      if (all === undefined)
        this.#fail(
          /["']/.test(source.charAt(at)) ? "this string is not closed" : `unexpected "${source.charAt(at)}"`,
          at,
        );
      if (text !== undefined && this.#tokens.push({ text, at }) > MAX_TOKENS)
        this.#fail(`longer than the limit of ${MAX_TOKENS} tokens`, at);
    }
  }

  whole(): Term {
    const term = this.#or();
    if (this.#next < this.#tokens.length) this.#expected("the end");
    return term;
  }

  #or(): Term {
    return this.#chain(["or"], () => this.#chain(["and"], () => this.#not()));
  }

  #not(): Term {
    if (this.#take(["not"])) return { kind: "not", operand: this.#nested(() => this.#not()) };
    const left = this.#sum();
    const kind = this.#take(COMPARISONS);
    return kind ? { kind, left, right: this.#sum() } : left;
  }

  #sum(): Term {
    return this.#chain(["+", "-"], () => this.#value());
  }

  #chain(operators: ("or" | "and" | "+" | "-")[], operand: () => Term): Term {
    let left = operand();
    for (let kind = this.#take(operators); kind; kind = this.#take(operators))
      left = { kind, left, right: operand() };
    return left;
  }

  #value(): Term {
    if (this.#take(["-"])) return { kind: "negate", operand: this.#nested(() => this.#value()) };
    if (this.#take(["("])) return this.#enclosed();
    if (this.#take(["["])) return { kind: "list", items: this.#items() };
    const { text = "", at = 0 } = this.#tokens[this.#next] ?? {};
    if (!/^["'\p{L}\d_]/u.test(text) || KEYWORDS.includes(text)) this.#expected("a value");
    this.#next++;
    if (/^\d/.test(text)) return { kind: "literal", value: exactNumber(text) };
    if (/^["']/.test(text)) return { kind: "literal", value: unquote(text) };
    if (CONSTANTS.has(text)) return { kind: "literal", value: CONSTANTS.get(text) ?? null };
    if (!this.#take(["("])) return { kind: "path", path: text };
    if (text !== "len") this.#fail(`no function "${text}": len is the only one`, at);
    return { kind: "len", operand: this.#enclosed() };
  }

  #enclosed(): Term {
    const term = this.#nested(() => this.#or());
    if (!this.#take([")"])) this.#expected('")"');
    return term;
  }

  #items(): Term[] {
    const items: Term[] = [];
    if (this.#take(["]"])) return items;
    do items.push(this.#nested(() => this.#or()));
    while (this.#take([","]));
    if (!this.#take(["]"])) this.#expected('"," or "]"');
    return items;
  }

  #nested(parse: () => Term): Term {
    if (++this.#depth > MAX_DEPTH) this.#fail(`nested deeper than the limit of ${MAX_DEPTH} levels`);
    const term = parse();
    this.#depth--;
    return term;
  }

  #take<Text extends string>(wanted: readonly Text[]): Text | undefined {
    const found = wanted.find((text) => text === this.#tokens[this.#next]?.text);
    if (found) this.#next++;
    return found;
  }

  #expected(what: string): never {
    const found = this.#tokens[this.#next];
    this.#fail(`expected ${what}, and found ${found ? `"${found.text}"` : "the end"}`);
  }

  #fail(cause: string, at = this.#tokens[this.#next]?.at ?? this.#source.length): never {
    const lines = this.#source.slice(0, at).split("\n");
    const line = lines.length > 1 ? `line ${lines.length}, ` : "";
    throw new AssertionFault(`syntax error at ${line}column ${(lines.at(-1)?.length ?? 0) + 1}: ${cause}`);
  }
}

function unquote(text: string): string {
  return text
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|(.))/gi, (all, code?: string, letter = "") =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? all),
    );
}
