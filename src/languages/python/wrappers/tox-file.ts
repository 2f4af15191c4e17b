// Reads tox's settings from any of its files into one form, and works out a setting for one environment.
import { z } from 'zod';
import { iniSections, type Sections } from '../ini.ts';
import { parseToml, readText } from '../pyproject.ts';
import { expand, joinWords, type Repository, UNKNOWN } from './recipe.ts';

const MAX_NAMES = 500;
const MAX_NAME_CHARS = 1000;
const CONDITION = /^([\w{}.!,-][\w{}.!, -]{0,300}):(?:\s+(.*))?$/;
const INNERMOST_SUBSTITUTION = /(?<!\\)\{([^{}]{0,500})\}/g;

const table = z.record(z.string(), z.unknown()).catch({});
const replacementSchema = z.object({
  replace: z.string(),
  name: z.string().default(''),
  default: z.union([z.string(), z.array(z.string())]).catch(''),
  of: z.array(z.string()).default([]),
  env: z.string().optional(),
  key: z.string().optional(),
});

export interface ToxFile {
  readonly path: string;
  readonly sections: Sections;
}

/** Looks in the files in the order that tox does. */
export async function readToxFile({ files, pyproject }: Repository): Promise<ToxFile | null> {
  const { legacy_tox_ini: embedded, ...native } = table.parse(pyproject.tool.tox);
  const cfg = iniSections(await readText(files, 'setup.cfg'));
  const candidates: ToxFile[] = [
    { path: 'tox.ini', sections: iniSections(await readText(files, 'tox.ini')) },
    { path: 'setup.cfg', sections: cfg.set('tox', cfg.get('tox:tox') ?? new Map()) },
    { path: 'pyproject.toml', sections: typeof embedded === 'string' ? iniSections(embedded) : fromToml(native) },
    { path: 'tox.toml', sections: fromToml(table.parse(parseToml(await readText(files, 'tox.toml')))) },
  ];
  const hasEnvironments = ({ sections }: ToxFile): boolean =>
    [...sections].some(([name, settings]) => name.startsWith('testenv') && settings.size > 0);
  return candidates.find(hasEnvironments) ?? null;
}

function fromToml({ env_run_base: base, env, ...core }: Record<string, unknown>): Sections {
  const settingsOf = (values: unknown): Map<string, string> =>
    new Map(Object.entries(table.parse(values)).map(([key, value]) => [key.replaceAll('_', ''), asIni(value)]));
  const named = Object.entries(table.parse(env)).map(([name, it]) => [`testenv:${name}`, settingsOf(it)] as const);
  return new Map([['tox', settingsOf(core)], ['testenv', settingsOf(base)], ...named]);
}

/** Writes a TOML value as `tox.ini` would have it. A list in a list is a command. */
function asIni(value: unknown): string {
  const asWord = (word: unknown): string => (typeof word === 'string' ? joinWords([word]) : asIni(word));
  if (Array.isArray(value))
    return value.map((it) => (Array.isArray(it) ? it.map(asWord).join(' ') : asIni(it))).join('\n');
  if (typeof value !== 'object') return String(value);
  const replacement = replacementSchema.safeParse(value).data;
  if (!replacement) {
    return Object.entries(table.parse(value))
      .map(([name, it]) => `${name}=${asIni(it)}`)
      .join('\n');
  }
  const { replace, name, default: fallback, of, env = of[of.indexOf('env') + 1], key = of.at(-1) } = replacement;
  if (replace === 'posargs') return `{posargs:${joinWords([fallback].flat().filter(Boolean))}}`;
  if (replace === 'env') return `{env:${name}:${fallback}}`;
  return replace === 'ref' ? `{[${of.includes('env_run_base') ? 'testenv' : `testenv:${env}`}]${key}}` : UNKNOWN;
}

/** Expands a list such as `py{38,39}-a, py3{10-12}, lint`. */
export function namesIn(list: string): string[] {
  const items = list.replace(/\{[^{}]*\}/g, (group) => group.replace(/\s/g, '')).match(/(?:\{[^{}]*\}|[^\s,{}])+/g);
  return (items ?? [])
    .filter((item) => item.length <= MAX_NAME_CHARS)
    .flatMap(alternativesOf)
    .slice(0, MAX_NAMES);
}

function alternativesOf(item: string): string[] {
  const inRange = (choice: string): string[] => {
    const [first, last] = /^(\d\d?)-(\d\d?)$/.exec(choice)?.slice(1).map(Number) ?? [];
    if (first === undefined || last === undefined) return [choice];
    return Array.from({ length: last - first + 1 }, (_, index) => String(first + index));
  };
  const parts = item.split(/[{}]/).map((part, index) => (index % 2 === 1 ? part.split(',').flatMap(inRange) : [part]));
  return parts.reduce((names, ends) => names.flatMap((name) => ends.map((end) => name + end)).slice(0, MAX_NAMES));
}

export interface ToxContext {
  readonly environment: string;
  /** The repository's root, as seen from where the value is used. */
  readonly root: string;
  readonly posargs: readonly string[];
}

/** The lines of an environment's setting whose factors apply, with their substitutions made. */
export function toxSetting({ sections }: ToxFile, key: string, { environment, root, posargs }: ToxContext): string[] {
  const factors = new Set([...environment.split('-'), 'linux']);
  const holds = (factor: string): boolean => factors.has(factor.replace('!', '')) !== factor.startsWith('!');
  const applying = (text: string): string =>
    text
      .split('\n')
      .flatMap((line) => {
        const [, condition, rest = ''] = CONDITION.exec(line) ?? [];
        if (condition === undefined || /[^,] +[^,]/.test(condition)) return line;
        return namesIn(condition).some((name) => name.split('-').every(holds)) ? rest : [];
      })
      .join('\n');
  const substitute = (name: string): string => {
    const [, section, other = ''] = /^\[(.+)\](.+)$/.exec(name) ?? [];
    if (section) return applying(sections.get(section)?.get(other.replaceAll('_', '')) ?? UNKNOWN);
    const [kind = '', ...rest] = name.split(':');
    if (kind === 'posargs') return posargs.length > 0 ? joinWords(posargs) : rest.join(':');
    if (kind === 'env') return rest.length > 1 ? rest.slice(1).join(':') : UNKNOWN;
    const known = { toxinidir: root, toxroot: root, envpython: 'python', envbindir: 'bin', envname: environment };
    return new Map(Object.entries({ ...known, '/': '/', ':': ':' })).get(name.replaceAll('_', '')) ?? UNKNOWN;
  };
  const own = [...sections].filter(
    ([name]) => name.startsWith('testenv:') && namesIn(name.slice(8)).includes(environment),
  );
  const text = [...own.map(([, it]) => it), sections.get('testenv')]
    .map((it) => it?.get(key))
    .find((it) => it !== undefined);
  const lines = expand(applying(text ?? '').replace(/(?<= )\[\]/g, '{posargs}'), INNERMOST_SUBSTITUTION, substitute);
  return lines
    .split('\n')
    .map((line) => line.replace(/\\([{}])/g, '$1').trim())
    .filter(Boolean);
}
