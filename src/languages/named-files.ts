import { posix } from 'node:path';
import { parseLine } from './shell-line.ts';
import type { Naming } from './toolchain.ts';

const INTERPRETER = /^(?:(?:ba|da|z)?sh|source|\.|node|tsx|ts-node|python[\d.]{0,5}|ruby|perl|php|lua)$/;
const IMPLIED = new Map([
  ['make', ['Makefile', 'makefile', 'GNUmakefile']],
  ['just', ['justfile', 'Justfile']],
  ['rake', ['Rakefile']],
]);

/** Every word of a line of shell that could be a path, whether or not there is such a file. */
export function namedPaths(line: string): string[] {
  return commandsIn(line).flatMap((words) => words.map((word) => posix.normalize(word.slice(word.indexOf('=') + 1))));
}

/** The paths that a line of shell runs as programs, or that its programs take their orders from. */
export function executedPaths(line: string): string[] {
  return commandsIn(line).flatMap((words) => {
    const operands = words.filter((word) => !word.startsWith('-') && !word.includes('='));
    const isScript = (index: number): boolean =>
      INTERPRETER.test(posix.basename(operands[index - 1] ?? '')) && !words.includes('--test');
    return operands
      .flatMap((word, index) => IMPLIED.get(word) ?? (index === 0 || isScript(index) ? [word] : []))
      .map((path) => posix.normalize(path));
  });
}

/**
 * The paths that decide what a command does. Sources and tests that it only hands to a compiler or a runner are left
 * out, or `cc src/total.c` would put the very file to be fixed beyond reach.
 */
export function controllingPaths(line: string, naming: Naming): string[] {
  const isInput = (path: string): boolean => naming.isTest(path) || (naming.isSource(path) && !path.endsWith('.sh'));
  return [...executedPaths(line), ...namedPaths(line).filter((path) => !isInput(path))];
}

/** A line that cannot be parsed is split roughly: too many words do no harm here. */
function commandsIn(line: string): string[][] {
  const parsed = parseLine(line)?.map((words) => words.map((word) => word.text)) ?? [];
  const rough = line.split(/[;&|()`\n]/).map((command) => command.split(/[\s'"<>]+/).filter(Boolean));
  return [...parsed, ...rough];
}
