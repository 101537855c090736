/**
 * Whether one tool's name may be a slip for the other's: in case or separators, and in one letter that is added,
 * dropped, changed or swapped with the next. Another first letter or number makes another tool, as in get and set.
 */
export function mayBeSlipFor(written: string, meant: string): boolean {
  const [a, b] = [bare(written), bare(meant)];
  if (a === b) return true;
  if (a[0] !== b[0] || digitsOf(a) !== digitsOf(b)) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const alikeAfter = (mine: number, theirs: number): boolean => a.slice(at + mine) === b.slice(at + theirs);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at];
  return alikeAfter(1, 0) || alikeAfter(0, 1) || alikeAfter(1, 1) || (isSwap && alikeAfter(2, 2));
}

function bare(name: string): string {
  return name.toLowerCase().replace(/[\s._-]/g, "");
}

function digitsOf(name: string): string {
  return name.replace(/\D/g, "");
}
