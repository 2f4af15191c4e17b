import { itemsAt, listNamed, stringOf } from '../literals.ts';
import { readText } from '../pyproject.ts';
import { joinWords, passedOn, type RecipeReader, UNKNOWN, valuesOf } from './recipe.ts';

const FILE = 'noxfile.py';
const MAX_CALLS = 50;
const USUAL_SESSIONS = ['tests', 'test', 'unit', 'unit_tests', 'unittests', 'pytest'];

/** Reads the literal arguments of a session's `install` and `run` calls, whatever conditions they stand under. */
export const readNox: RecipeReader = async ({ files }, args) => {
  const source = await readText(files, FILE);
  const asked = valuesOf(args, /^(?:-[se]|--sessions?)$/).map((name) =>
    name.replace(/-\d.*|\(.*/, '').replaceAll('-', '_'),
  );
  const functions = source.split(/^(?=def |@)/m);
  const body = (asked.length > 0 ? asked : USUAL_SESSIONS)
    .map((name) => functions.find((text) => text.startsWith(`def ${name}(`)))
    .find(Boolean);
  if (!body) return null;

  const callsOf = (method: RegExp): string[][] =>
    [...body.matchAll(method)]
      .slice(0, MAX_CALLS)
      .map(({ 0: call, index }) => itemsAt(body.slice(index + call.length)));
  const wordsOf = (items: readonly string[]): string[] =>
    items.flatMap((item) => {
      if (/^\w+ ?=/.test(item)) return [];
      if (item === '*session.posargs') return passedOn(args);
      const list = /^\*\w{1,100}$/.test(item) ? listNamed(source, item.slice(1)) : [];
      return list.length > 0 ? list : (stringOf(item) ?? UNKNOWN);
    });
  const runs = callsOf(/\bsession\.run(?=\()/g);
  const entries = runs.flat().flatMap((item) => (item.startsWith('env=') ? itemsAt(item.slice('env='.length)) : []));
  const pairs = entries.map((entry) => entry.split(/: (.*)/s, 2).map(stringOf));
  const installed = callsOf(/\bsession\.install(?=\()/g).flatMap(wordsOf);
  return {
    file: FILE,
    commands: runs.map((items) => joinWords(wordsOf(items))),
    variables: Object.fromEntries(pairs.flatMap(([name, value]) => (name && value ? [[name, value]] : []))),
    // An option and its value make one line.
    needs: {
      lines: installed
        .join('\n')
        .replace(/^(-[rcei]|--(?:group|constraint|requirement|[\w-]*(?:binary|url)))\n/gm, '$1 ')
        .split('\n'),
    },
  };
};
