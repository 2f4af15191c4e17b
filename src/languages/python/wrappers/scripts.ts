// Reads the named commands of PDM, Pipenv and make, and plain shell scripts.
import { posix } from 'node:path';
import { z } from 'zod';
import { readPipfile } from '../pipfile.ts';
import { readText } from '../pyproject.ts';
import { expand, joinWords, type RecipeReader } from './recipe.ts';

const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const ASSIGNMENT = /^(export +)?(\w+) *(?:[?:]|::)?= *(.*)$/;
/** Prerequisites that the install or the analysers stand in for. */
const NOT_FOR_TESTS = /^(?!.*test).*(?:install|env|setup|dep|sync|require|clean|lint|format|flake8|mypy|type)/;

const command = z.union([z.string(), z.array(z.string()).transform(joinWords)]);
const pdmScriptSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { cmd: value } : value),
  z.object({
    cmd: command.optional(),
    shell: z.string().optional(),
    composite: z.array(z.string()).optional(),
    working_dir: z.string().optional(),
    env: z.record(z.string(), z.string()).optional(),
  }),
);

export const readPdmScript: RecipeReader = async ({ pyproject }, [name = '', ...args]) => {
  const { scripts } = pyproject.tool.pdm;
  const script = pdmScriptSchema.safeParse(scripts[name]).data;
  const lines = script?.composite?.map((line) => `pdm run ${line}`) ?? [script?.cmd ?? script?.shell ?? []].flat();
  if (!script || lines.length === 0) return null;
  const withArguments = (line: string): string =>
    (line.includes('{args') ? line : `${line.trim()} {args}`).replace(
      /\{args(?::([^{}]*))?\}/g,
      (_, fallback = '') => joinWords(args) || fallback,
    );
  return {
    file: 'pyproject.toml',
    commands: lines.map(withArguments),
    folder: script.working_dir,
    variables: { ...pdmScriptSchema.safeParse(scripts._).data?.env, ...script.env },
  };
};

export const readPipenvScript: RecipeReader = async ({ files }, [name = '', ...args]) => {
  const line = (await readPipfile(files)).scripts.get(name);
  return line === undefined ? null : { file: 'Pipfile', commands: [`${line} ${joinWords(args)}`] };
};

/** Reads one target with plain variables. A function or a condition stays in its line, which then cannot be read. */
export const readMakeTarget: RecipeReader = async ({ files, paths }, args) => {
  const file = MAKEFILES.find((name) => paths.has(name));
  const [target, other] = args.filter((word) => !ASSIGNMENT.test(word) && word !== '-s');
  if (!file || target === undefined || other !== undefined) return null;
  const lines = (await readText(files, file)).replace(/\\\n\s*/g, ' ').split('\n');
  const assignments = [...lines, ...args].map((line) => ASSIGNMENT.exec(line.replace(/ #.*/, '')) ?? []);
  const values = new Map([
    ['MAKE', 'make'],
    ['CURDIR', '.'],
    ['PWD', '.'],
    ...assignments.map(([, , name = '', value = '']) => [name, value] as const),
  ]);
  const fill = (text: string): string => expand(text, /(?<!\$)\$[({](\w+)[)}]/g, (name) => values.get(name) ?? '');

  const isRule = (line: string): boolean => /^[^\t#:=][^:=]*:[^=]*(?:#.*)?$/.test(line);
  const start = lines.findIndex((line) => isRule(line) && line.split(':', 1)[0]?.split(' ').includes(target));
  if (start < 0) return null;
  const [rule = '', ...rest] = lines.slice(start);
  const end = rest.findIndex((line) => !/^(?:\t|#|\s*$|ifn?(?:eq|def)\b)/.test(line));
  const recipe = rest.slice(0, end < 0 ? undefined : end).map((line) => line.replace(/^[\s@+-]+/, ''));
  const prerequisites = fill(rule.replace(/^[^:]*:+|#.*/g, '')).match(/[^\s|]+/g) ?? [];
  return {
    file,
    commands: [
      ...prerequisites.filter((it) => !NOT_FOR_TESTS.test(it) && !paths.has(it)).map((it) => joinWords(['make', it])),
      ...recipe.filter((line) => /^[^#]/.test(line)).map(fill),
    ],
    variables: Object.fromEntries(
      assignments.flatMap(([, isExported, name = '']) => (isExported ? [[name, fill(`$(${name})`)]] : [])),
    ),
  };
};

/** Takes the script's path and its arguments. Its lines are joined, so that `cd` and `export` reach the later ones. */
export const readShellScript: RecipeReader = async ({ files }, [path = '', ...args]) => {
  const file = posix.normalize(path);
  const text = (await readText(files, file)).replaceAll('\\\n', ' ');
  if (!file.endsWith('.sh') && !/^#!.*\b(?:ba)?sh\b/.test(text)) return null;
  const lines = text.split('\n').filter((line) => /^\s*[^\s#]/.test(line));
  return { file, commands: [lines.join(' && ').replace(/"?\$(?:@|\{@\})"?/g, () => joinWords(args))] };
};
