import { iniSections } from './ini.ts';
import { parseToml, readText } from './pyproject.ts';
import type { Repository } from './wrappers/recipe.ts';

/** Each plugin, with the options and settings that pytest knows only when it is installed. */
const PLUGINS: Readonly<Record<string, RegExp>> = {
  'pytest-asyncio': /\basyncio[-_]?(?:mode|default)/,
  'pytest-benchmark': /--benchmark-/,
  'pytest-cov': /--(?:no-)?cov\b/,
  'pytest-django': /^django_?settings_?module=|--(?:ds|reuse-db|create-db|no-?migrations)\b/im,
  'pytest-doctestplus': /--doctest-(?:plus|rst)\b/,
  'pytest-env': /^env=/m,
  'pytest-html': /--html\b/,
  'pytest-instafail': /--instafail\b/,
  'pytest-mock': /\bmock_?use_?standalone/,
  'pytest-randomly': /--randomly-/,
  'pytest-rerunfailures': /--reruns\b/,
  'pytest-socket': /--(?:disable-socket|allow-hosts|allow-unix-socket)\b/,
  'pytest-timeout': /--timeout\b|^timeout=/m,
  'pytest-xdist': /(?:^|[\s=,])(?:-n[\s,=]?(?:\d|auto|logical)|--(?:numprocesses|dist)\b)/,
};

/** pytest's settings from all the files that can hold them, as lines of `key=value`. */
export async function readPytestSettings({ files, pyproject }: Repository): Promise<string> {
  const inis = await Promise.all(
    ['pytest.ini', '.pytest.ini', 'tox.ini', 'setup.cfg'].map((it) => readText(files, it)),
  );
  const sections = inis.map(iniSections).flatMap((it) => [...(it.get('pytest') ?? it.get('tool:pytest') ?? [])]);
  const { ini_options: options, ...native } = Object(pyproject.tool.pytest);
  const own = Object(parseToml(await readText(files, 'pytest.toml'))).pytest;
  const tables = Object.entries({ ...options, ...native, ...own });
  const textOf = (value: unknown): string =>
    [value]
      .flat()
      .filter((it) => typeof it !== 'object')
      .join(' ');
  return [...sections, ...tables].map(([key, value]) => `${key}=${textOf(value).replaceAll('\n', ' ')}`).join('\n');
}

/** The plugins that these settings and arguments need, whether or not the project declares them. */
export function pluginsFor(settings: string): string[] {
  const required = /^required_?plugins=(.*)$/m.exec(settings)?.[1]?.match(/(?<=^| )[a-z]\S*/gi) ?? [];
  return [...Object.keys(PLUGINS).filter((name) => PLUGINS[name]?.test(settings)), ...required];
}
