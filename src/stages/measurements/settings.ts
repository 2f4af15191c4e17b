// The files that tell a linter, a type checker or a build what to report.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { XMLParser } from 'fast-xml-parser';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';

const SETTINGS_NAME = new RegExp(
  [
    /^\.|\.(?:config|conf)(?:\.\w+)*$|\.(?:ini|cfg|toml|mk|cmake|gradle|kts)$|^[^.]*rc$|^requirements.*\.txt$/,
    /^(?:[tj]sconfig|package|deno|biome|pyrightconfig|angular|nx|turbo|knip)(?:\.[\w-]+)*\.jsonc?$/,
    /(?:lint|checkstyle|pmd|spotbugs|suppress|baseline|ruleset).*\.(?:jsonc?|ya?ml|xml|txt)$/,
    /^(?:(?:GNU)?makefile|justfile|taskfile\.ya?ml|gruntfile\..*|gulpfile\..*|noxfile\.py|setup\.py|build\.rs)$/,
    /^(?:pom\.xml|gradle\.properties|CMakeLists\.txt|CMakePresets\.json|pnpm-workspace\.yaml)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const SETTINGS_FOLDER = /(?:^|\/)(?:\.[^/]+|buildSrc|(?:es)?lint-(?:config|plugin|rules)[^/]*)\//;
const DEPENDENCY_KEY = /dependenc|^requires$/i;
const DEPENDENCY_LINE = /^\s*(?:\w*[iI]mplementation|\w*[aA]pi|\w*Only)\b.*$/gm;
const CHECKER = /lint|typescript|prettier|biome|standard|mypy|pyright|ruff|flake8|black|isort|checkstyle|\bxo\b/i;

export function isSettingsFile(path: string): boolean {
  return SETTINGS_NAME.test(posix.basename(path)) || SETTINGS_FOLDER.test(path);
}

/** Whether two versions of a settings file differ only in layout and in dependencies. A checker keeps its version. */
export function keepsSettings(path: string, before: string, after: string): boolean {
  const [old, current] = [contentOf(path, before), contentOf(path, after)];
  const keepsCheckers = old.dependencies.every((each) => !CHECKER.test(each) || current.dependencies.includes(each));
  return keepsCheckers && isDeepStrictEqual(old.settings, current.settings);
}

interface Content {
  readonly settings: unknown;
  readonly dependencies: readonly string[];
}

function contentOf(path: string, text: string): Content {
  if (/(?:^|\/)requirements[^/]*\.txt$/.test(path))
    return { settings: null, dependencies: text.match(/\S.*\S/g) ?? [] };
  const data = parseData(path, text.replace(/^\uFEFF/, ''));
  if (data === undefined) {
    const code = /\.(?:gradle|kts)$/.test(path) ? text.replace(DEPENDENCY_LINE, '') : text;
    return { settings: withoutLayout(path, code), dependencies: [] };
  }
  const dependencies: string[] = [];
  const settings = JSON.stringify(data, (key, value: unknown) => {
    if (!DEPENDENCY_KEY.test(key) || key.includes('/') || !isManifest(path)) return value;
    dependencies.push(...entriesOf(value));
    return undefined;
  });
  return { settings: JSON.parse(settings), dependencies };
}

function isManifest(path: string): boolean {
  return /(?:^|\/)(?:package\.json|pyproject\.toml|Cargo\.toml|pom\.xml)$/.test(path);
}

/** Undefined for a file that is no data, or is malformed. It is then compared as text. */
function parseData(path: string, text: string): unknown {
  try {
    if (/\.jsonc?$/.test(path)) return parseJsonc(text, [], { allowTrailingComma: true });
    if (/\.ya?ml$/.test(path)) return parseYaml(text);
    if (path.endsWith('.toml')) return parseToml(text);
    return path.endsWith('.xml')
      ? new XMLParser({ ignoreAttributes: false, processEntities: false }).parse(text)
      : undefined;
  } catch {
    return undefined;
  }
}

/** One text for each dependency, with its name and its version. */
function entriesOf(value: unknown, name = ''): string[] {
  if (Array.isArray(value)) return value.map((each) => JSON.stringify(each));
  if (typeof value !== 'object' || value === null) return [`${name} ${value}`];
  return Object.entries(value).flatMap(([key, each]) => entriesOf(each, `${name} ${key}`));
}

/** A formatter may report a settings file too. In JavaScript it also changes quotes, semicolons and trailing commas. */
function withoutLayout(path: string, text: string): string {
  if (!/\.[cm]?[jt]s$/.test(path)) return text.replace(/^\uFEFF/, '').replaceAll(/\s+$/gm, '');
  return text
    .replaceAll(/[\s;]+/g, '')
    .replaceAll('"', "'")
    .replaceAll(/,(?=[\])}])/g, '');
}
