import type { Word } from '../shell-line.ts';
import type { Scripts } from './manifest.ts';

export interface ScriptCall {
  readonly name: string;
  /** Appended to the script's last command. */
  readonly args: readonly Word[];
}

const PACKAGE_MANAGER = /^(?:npm|yarn|pnpm)$/;
const SCRIPT_SEQUENCER = /^(?:npm-run-all2?|run-s|run-p)$/;
const HARMLESS_FLAG = /^(?:-[slp]|--(?:silent|quiet|if-present|serial|sequential|parallel|print-label))$/;

/** The package's scripts that a command runs, in order. Null when it is not plainly such a call. */
export function scriptCalls(command: readonly Word[], scripts: Scripts): ScriptCall[] | null {
  const direct = callWithArguments(command, scripts);
  if (direct) return [direct];
  const dashes = command.findIndex((word) => word.text === '--');
  const args = dashes === -1 ? [] : command.slice(dashes + 1);
  const own = dashes === -1 ? command : command.slice(0, dashes);
  const [program = '', ...words] = own.map((word) => word.text).filter((text) => !HARMLESS_FLAG.test(text));

  let names: string[] = [];
  if (SCRIPT_SEQUENCER.test(program) && args.length === 0) {
    names = words.flatMap((word) => (word.endsWith('*') ? matching(word, scripts) : [word]));
  } else if (PACKAGE_MANAGER.test(program)) {
    names = scriptNamed(program, words);
  }
  return names.length > 0 && names.every((name) => scripts.has(name)) ? names.map((name) => ({ name, args })) : null;
}

/** Every script that these lines may come to run, with its `pre` and `post` scripts. It errs toward too many. */
export function reachableScripts(lines: readonly string[], scripts: Scripts): string[] {
  const reached = new Set<string>();
  const pending = [...lines];
  for (const line of pending) {
    const callers = line.split(/[;&|]/).filter((part) => /\b(?:p?npm|yarn|run-[sp]|concurrently|--run)\b/.test(part));
    const words = callers.flatMap((part) => part.split(/[\s'"()]+/)).map((word) => word.replace(/^npm:/, ''));
    const names = words.flatMap((word) => (word.endsWith('*') ? matching(word, scripts) : [word]));
    for (const name of names.flatMap((it) => [`pre${it}`, it, `post${it}`])) {
      const script = scripts.get(name);
      if (script === undefined || reached.has(name)) continue;
      reached.add(name);
      pending.push(script);
    }
  }
  return [...reached];
}

/** Unlike npm, pnpm and yarn hand a script whatever follows its name. */
function callWithArguments([manager, ...rest]: readonly Word[], scripts: Scripts): ScriptCall | null {
  const [name, ...args] = rest[0]?.text === 'run' ? rest.slice(1) : rest;
  const isCall =
    /^(?:pnpm|yarn)$/.test(manager?.text ?? '') &&
    !args.some(({ text }) => /^(?:--|-r|--recursive|--filter.*)$/.test(text));
  return isCall && name && scripts.has(name.text) ? { name: name.text, args } : null;
}

function scriptNamed(manager: string, [verb = '', ...rest]: readonly string[]): string[] {
  if (verb === 'run' || verb === 'run-script') return rest.length === 1 ? rest : [];
  if (rest.length > 0) return [];
  if (verb === 'test' || verb === 't') return ['test'];
  return manager === 'npm' ? [] : [verb];
}

/** `test:*` matches one more segment, and `test:**` any number. */
function matching(pattern: string, scripts: Scripts): string[] {
  const prefix = pattern.slice(0, pattern.indexOf('*'));
  const isDeepEnough = (name: string): boolean => pattern.endsWith('**') || !name.slice(prefix.length).includes(':');
  return [...scripts.keys()].filter((name) => name.startsWith(prefix) && isDeepEnough(name));
}
