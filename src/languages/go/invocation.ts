import { parseLine, type Word } from '../shell-line.ts';

const TAKES_VALUE =
  /^--?(?:tags|timeout|run|skip|count|p|parallel|cpu|mod|vet|shuffle|(?:ld|gc|asm)flags|cover(?:profile|mode|pkg))$/;
/** These would hide results, or write into the checkout. */
const LEFT_OUT = /^--?(?:json|v|failfast|coverprofile|count)(?:[= ]|$)/;

/** A call of `go test`, in pieces of shell. */
export interface Invocation {
  readonly command: string;
  /** Each with its value. */
  readonly flags: readonly string[];
  readonly packages: readonly string[];
}

/** Null for anything but one plain call of `go test`. */
export function parseInvocation(command: string): Invocation | null {
  const [words = [], ...others] = parseLine(command) ?? [];
  if (others.length > 0 || words[0]?.text !== 'go' || words[1]?.text !== 'test') return null;
  const rest: Word[] = words.slice(2);
  const flags: string[] = [];
  const packages: string[] = [];
  for (let word = rest.shift(); word; word = rest.shift()) {
    if (/^--?(?:args|C)\b/.test(word.text)) return null;
    if (!word.text.startsWith('-')) packages.push(word.raw);
    else flags.push(TAKES_VALUE.test(word.text) ? `${word.raw} ${rest.shift()?.raw ?? ''}` : word.raw);
  }
  return { command, flags: flags.filter((flag) => !LEFT_OUT.test(flag)), packages };
}
