import {
  type CelInput,
  type CelResult,
  CelScalar,
  celEnv,
  celError,
  celFunc,
  isCelList,
  isCelMap,
  parse,
  plan,
} from "@bufbuild/cel";

type Expr = NonNullable<ReturnType<typeof parse>["expr"]>;

/** A rule's CEL, ready to run. */
export interface Expression {
  /** The variables that it reads. */
  names: string[];
  evaluate(bindings: Record<string, CelInput>): CelResult;
}

const MAX_LENGTH = 4000;
/** CEL always ends, but loops that nest or feed each other can take years to. So each pays for its values. */
const MAX_VALUES = 1_000_000;
const CHARACTERS_PER_VALUE = 64;
const SEARCHED_PER_VALUE = 16;
const METER = "@meter";
const SEARCH_METER = "@search";
const OVER_BUDGET = "its loops went over the limit of 1,000,000 values";
const TYPES = ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"];

let allowance = 0;

function charge(value: unknown): void {
  allowance -= typeof value === "string" ? 1 + value.length / CHARACTERS_PER_VALUE : 1;
  if (allowance < 0) throw new Error(OVER_BUDGET);
  if (isCelList(value)) for (const item of value) charge(item);
  else if (isCelMap(value)) for (const item of value.values()) charge(item);
}

const meter = celFunc(METER, [CelScalar.DYN], CelScalar.DYN, (value) => {
  charge(value);
  return value;
});

/** A search goes through a list much faster than a loop does, but within a loop it adds up. */
const searchMeter = celFunc(SEARCH_METER, [CelScalar.DYN], CelScalar.DYN, (value) => {
  if (isCelList(value)) allowance -= value.size / SEARCHED_PER_VALUE;
  charge(null);
  return value;
});

let environment: ReturnType<typeof celEnv> | undefined;

/** Throws on bad syntax, and on a function that does not exist. */
export function compileRuleExpression(source: string): Expression {
  if (source.length > MAX_LENGTH) throw new Error(`longer than the limit of ${MAX_LENGTH} characters`);
  environment ??= celEnv({ funcs: [meter, searchMeter] });
  const parsed = parse(source);
  const names = new Set<string>();
  visit(parsed.expr, TYPES, names);
  const program = plan(environment, parsed);
  return {
    names: [...names],
    evaluate(bindings) {
      allowance = MAX_VALUES;
      const value = program(bindings);
      // `||` and `&&` can absorb an error, and this one must not be lost.
      return allowance < 0 ? celError(OVER_BUDGET) : value;
    },
  };
}

/** Gathers the free variables, and puts the meter around what each loop takes and gives. */
function visit(expr: Expr | undefined, bound: string[], names: Set<string>): void {
  const each = (children: (Expr | undefined)[], inScope = bound): void => {
    for (const child of children) visit(child, inScope, names);
  };
  const kind = expr?.exprKind;
  if (kind?.case === "identExpr" && !bound.includes(kind.value.name)) names.add(kind.value.name);
  else if (kind?.case === "selectExpr") each([kind.value.operand]);
  else if (kind?.case === "listExpr") each(kind.value.elements);
  else if (kind?.case === "callExpr") {
    const { function: name, target, args } = kind.value;
    if (/^[a-z]/i.test(name) && !environment?.funcs.find(name)) throw new Error(`no function "${name}"`);
    each([target, ...args]);
    if (name === "@in" && args[1]) args[1] = metered(args[1], SEARCH_METER);
  } else if (kind?.case === "structExpr") {
    for (const { keyKind, value } of kind.value.entries)
      each([keyKind.case === "mapKey" ? keyKind.value : undefined, value]);
  } else if (kind?.case === "comprehensionExpr") {
    const loop = kind.value;
    each([loop.iterRange, loop.accuInit]);
    each([loop.loopCondition, loop.loopStep, loop.result], [...bound, loop.iterVar, loop.accuVar]);
    loop.iterRange &&= metered(loop.iterRange);
    loop.result &&= metered(loop.result);
  }
}

function metered(expr: Expr, by = METER): Expr {
  const value = { $typeName: "cel.expr.Expr.Call" as const, function: by, args: [expr] };
  return { ...expr, exprKind: { case: "callExpr", value } };
}
