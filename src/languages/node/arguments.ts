import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Word } from '../shell-line.ts';

export interface Option {
  /** Without any `=value`. */
  readonly flag: string;
  /** The flag and its value, as written. */
  readonly words: readonly Word[];
}

/** Tells a program's options from its operands. A number or a boolean after any flag is taken as its value. */
export function splitArguments(
  words: readonly Word[],
  takesValue: (flag: string) => boolean,
): { options: Option[]; operands: Word[] } {
  const options: Option[] = [];
  const operands: Word[] = [];
  const pending = [...words];
  for (let word = pending.shift(); word; word = pending.shift()) {
    if (!word.text.startsWith('-')) {
      operands.push(word);
    } else if (word.text !== '--') {
      const [flag = ''] = word.text.split('=', 1);
      const hasValue =
        flag === word.text && (takesValue(flag) || /^(?:true|false|\d+%?)$/.test(pending[0]?.text ?? ''));
      options.push({ flag, words: [word, ...pending.splice(0, hasValue ? 1 : 0)] });
    }
  }
  return { options, operands };
}

/** A test for the flags in a list that is set apart by blanks. */
export function anyOf(list: string): (flag: string) => boolean {
  const flags = new Set(list.trim().split(/\s+/));
  return (flag) => flags.has(flag);
}

/** Whether an operand is the path, or a glob that matches it. */
export function matchesPath(operand: string, path: string): boolean {
  return picomatch.isMatch(path, posix.join(operand, '.').replace(/(?<=.)\/$/, ''));
}

export function isUnder(folder: string, path: string): boolean {
  const start = posix.join(folder, './');
  return start === './' || path.startsWith(start);
}
