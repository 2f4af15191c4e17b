// Version ranges as pip, Poetry and Cargo write them. Releases are compared by their numbers alone.

const CLAUSE = /(\^|~=?|[<>=!]=?=?)?( {0,9})(\d[\w.*+!-]{0,50})/g;
const LOWER_BOUND = /^(?:\^|~=?|>=?|={1,3})$/;

/** What a version with no operator means: that version to Poetry, and any compatible one to Cargo. */
export type BareOperator = '==' | '^';

export interface Move {
  readonly from: string;
  readonly to: string;
  /** The version of the `PackageTarget`. */
  readonly wanted: string;
}

export function numbersOf(version: string): number[] {
  return (/\d+(?:\.\d+)*/.exec(version)?.[0].split('.') ?? []).map(Number);
}

export function compareReleases(one: string, other: string): number {
  const [a, b] = [numbersOf(one), numbersOf(other)];
  const differences = (a.length > b.length ? a : b).map((_, index) => (a[index] ?? 0) - (b[index] ?? 0));
  return differences.find((it) => it !== 0) ?? 0;
}

/** Whether a release is one that the version of a `PackageTarget` can mean. */
export function isWanted(version: string, wanted: string): boolean {
  return wanted === 'latest' || startsWith(version, numbersOf(wanted));
}

export function admits(range: string, version: string, bare: BareOperator = '=='): boolean {
  return range
    .split(/\|+/)
    .some((part) =>
      [...part.matchAll(CLAUSE)].every(([, operator = bare, , bound = '']) => holds(operator, bound, version)),
    );
}

/** The same kind of range, which starts at the new version. Of several alternatives, the last is kept. */
export function movedRange(range: string, move: Move, bare: BareOperator = '=='): string {
  const last = range.split('|').at(-1)?.trim() ?? '';
  const comma = last.includes(', ') ? ', ' : ',';
  const moved = last.replace(CLAUSE, (clause, written: string | undefined, space: string, bound: string) => {
    const operator = written ?? bare;
    if (operator === '>') return `>=${space}${move.to}`;
    if (!LOWER_BOUND.test(operator) && (operator === '!=' || holds(operator, bound, move.to))) return clause;
    return (written ?? '') + space + movedBound(operator, bound, move, comma);
  });
  if ([...last.matchAll(CLAUSE)].some(([, operator = bare]) => LOWER_BOUND.test(operator))) return moved;
  return /\d/.test(moved) ? `>=${move.to}${comma}${moved}` : `>=${move.to}`;
}

function movedBound(operator: string, bound: string, { from, to, wanted }: Move, comma: string): string {
  const [written, numbers] = [numbersOf(bound), numbersOf(to)];
  const short = written.map((_, index) => numbers[index] ?? 0);
  if (operator === '<') {
    const last = written.findLastIndex((part) => part > 0);
    return short.map((part, index) => (index > last ? 0 : part + Number(index === last))).join('.');
  }
  if (bound.includes('*')) return `${short.join('.')}.*`;
  const isPrecise = /^[\d.]+$/.test(to) && numbersOf(wanted).length <= short.length;
  const isEnough = compareReleases(short.join('.'), to) === 0 || compareReleases(short.join('.'), from) > 0;
  if (/^[\^~]/.test(operator) && isPrecise && isEnough) return short.join('.');
  // After a tilde, the count of numbers says which of them may change.
  return operator.startsWith('~') ? `${short.join('.')}${comma}>=${to}` : to;
}

function holds(operator: string, bound: string, version: string): boolean {
  const [numbers, order] = [numbersOf(bound), compareReleases(version, bound)];
  if (bound.includes('*') && !/[<>]/.test(operator)) return startsWith(version, numbers) !== (operator === '!=');
  const fixed = { '^': numbers.findIndex((part) => part > 0) + 1, '~': 2, '~=': numbers.length - 1 }[operator];
  if (fixed !== undefined) return order >= 0 && startsWith(version, numbers.slice(0, fixed));
  if (operator === '!=') return order !== 0;
  return operator.includes(order === 0 ? '=' : order < 0 ? '<' : '>');
}

function startsWith(version: string, prefix: readonly number[]): boolean {
  const numbers = numbersOf(version);
  return prefix.every((part, index) => part === (numbers[index] ?? 0));
}
