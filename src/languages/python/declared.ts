// Finds what each kind of manifest requires, and where it writes the range of one package.
import {
  MARK,
  type ManifestText,
  type Replacement,
  replaced,
  type Span,
  spansOf,
  tomlRangesOf,
} from '../manifest-texts.ts';
import type { PackageTarget } from '../upgrades.ts';
import { iniSections } from './ini.ts';
import { listNamed } from './literals.ts';
import { parsePipfile } from './pipfile.ts';
import { allRequirements, parsePyproject } from './pyproject.ts';
import { nameOf, normalName, requirementLines } from './requirements.ts';

const MAX_CANDIDATES = 200;
const COMPILED = /^#.{0,100}(?:pip-compile|uv pip compile|uv export)/m;
const CLAUSE = '[<>=!~]{1,3} {0,9}\\d[\\w.*+!-]{0,50}';
const RANGE = `(?:${CLAUSE}(?: {0,9}, {0,9}${CLAUSE}){0,20})?`;
const EXTRAS = '(?: {0,9}\\[[^\\]\\n]{0,500}\\])?';
const STRING_WITH_RANGE = new RegExp(`(["'])([\\w.-]{1,200}${EXTRAS} {0,9}${CLAUSE}.{0,300}?)\\1`, 'g');

/** In pip's syntax. What a build backend needs is left out, and of `setup.py` only its literal strings are read. */
export function declaredIn(path: string, written: string): readonly string[] {
  const text = written.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  if (path === 'Pipfile') return parsePipfile(text).requirements;
  if (path.endsWith('.toml')) return allRequirements({ ...parsePyproject(text), 'build-system': undefined });
  if (path.endsWith('.py')) {
    const strings = text.replace(/^[ \t]*#.*/gm, '').matchAll(STRING_WITH_RANGE);
    return [...listNamed(text, 'install_requires'), ...Array.from(strings, ([, , string = '']) => string)];
  }
  if (!/\.(?:cfg|ini)$/.test(path)) return requirementLines(text);
  return [...iniSections(text)].flatMap(([section, settings]) =>
    [...settings]
      .filter(([key]) => section === 'options.extras_require' || /^(?:installrequires|testsrequire|deps)$/.test(key))
      .flatMap(([, value]) => requirementLines(value)),
  );
}

/** `name` is in its normal form. A package from a folder or an address has no range. */
export function rangesOf(file: ManifestText, name: string): Span[] {
  const spellings = name.replaceAll('-', '[-_.]');
  const requirement = new RegExp(
    `(?<![\\w.-])${spellings}${EXTRAS}(?: {0,9}\\(?(?=[<>=!~]))?(${RANGE})(?=[ \\t)]{0,200}(?:$|["'](?! {0,80}[=.])|[;#\\\\]|--hash))`,
    'dgim',
  );
  const hasTables = /(?:\.toml|Pipfile)$/.test(file.path);
  const candidates = [...spansOf(file, requirement), ...(hasTables ? tomlRangesOf(file, spellings) : [])];
  return candidates.slice(0, MAX_CANDIDATES).filter((span) => {
    const isGuess = file.path.endsWith('.py') && span.written === '';
    const text = replaced(span, `==${MARK}`);
    const lines = isGuess ? listNamed(text, 'install_requires') : declaredIn(file.path, text);
    return lines.some((line) => nameOf(line) === name && line.includes(MARK));
  });
}

/** A compiled file lists every package, since it may be installed without dependencies. New ones go in by name. */
export function pinsToAdd(file: ManifestText, packages: readonly PackageTarget[]): Replacement[] {
  if (!file.path.endsWith('.txt') || !COMPILED.test(file.text)) return [];
  const listed = spansOf(file, /^([a-z\d][\w.-]{0,200})/dgim).map(({ start, written }) => ({
    start,
    name: normalName(written),
  }));
  const missing = packages.filter(({ name }) => !listed.some((it) => it.name === name));
  const byPlace = Map.groupBy(
    missing,
    ({ name }) => (listed.find((it) => it.name > name) ?? { start: file.text.length }).start,
  );
  const ending = file.text.includes('\r\n') ? '\r\n' : '\n';
  return Array.from(byPlace, ([start, pins]) => {
    const lines = pins.map(({ name, version }) => `${name}==${version}${ending}`).join('');
    return { span: { file, start, written: '' }, text: file.text[start - 1] === '\n' ? lines : ending + lines };
  });
}
