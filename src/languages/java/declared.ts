// Finds where a build writes the version of each package: beside its name, or in a property, a variable or a catalog.
import { posix } from 'node:path';
import { type ManifestText, type Span, spansOf } from '../manifest-texts.ts';
import { escapePattern } from '../selection.ts';
import { type Coordinates, parseCoordinates } from './build-tool.ts';
import { type Element, elementsOf } from './pom-edit.ts';

const MAX_REFERENCES = 5;
const MAX_PER_FILE = 2000;
/** `"g:a:1"`, `group: 'g', name: 'a', version: '1'`, or a catalog's `module = "g:a", version.ref = "x"`. */
const GRADLE_PACKAGE =
  /["']([\w.-]{1,200})(?::|["'], {0,80}name ?[:=] ?["'])([\w.-]{1,200})(?::|["'], {0,80}version(\.ref)? ?[:=] ?["']?)(\$?\{?[\w.-]{1,100})\}?(?=["':@\s),])/dg;

export interface Declaration extends Coordinates {
  /** The file that names the package. The span may be in another. */
  readonly path: string;
  readonly span: Span;
}

/** A range, and a version that is computed or comes from outside these files, is left out. */
export function declarationsOf(texts: readonly ManifestText[]): Declaration[] {
  const poms = new Map(
    texts.filter(({ path }) => path.endsWith('.xml')).map((file) => [file, elementsOf(file.text) ?? []]),
  );
  return texts.flatMap((file) =>
    (poms.has(file) ? inPom(file, poms) : inGradle(file, texts)).flatMap(([name, span]) => {
      const coordinates = parseCoordinates(`${name}:${span.written}`);
      return coordinates ? [{ ...coordinates, path: file.path, span }] : [];
    }),
  );
}

function inPom(file: ManifestText, poms: ReadonlyMap<ManifestText, readonly Element[]>): [string, Span][] {
  const own = (poms.get(file) ?? []).filter(
    ({ path }) => path.includes('/dependencies/dependency') && !path.includes('/plugin/'),
  );
  const resolved = (span: Span, depth: number): Span[] => {
    const property = /^\$\{(.+)\}$/.exec(span.written)?.[1];
    if (!property || depth >= MAX_REFERENCES) return [span];
    const definitions = [...poms].flatMap(([pom, elements]) =>
      elements.filter(({ path }) => path === `project/properties/${property}`).map((it) => contentOf(pom, it)),
    );
    return nearest(file, definitions).flatMap((it) => resolved(it, depth + 1));
  };
  return own
    .filter(({ path }) => path.endsWith('/dependency'))
    .slice(0, MAX_PER_FILE)
    .flatMap(({ path, start, end }) => {
      const [group, artifact, version] = ['groupId', 'artifactId', 'version'].map((name) =>
        own.find((it) => it.start > start && it.start < (end ?? 0) && it.path === `${path}/${name}`),
      );
      const name = [group, artifact].map((it) => it && resolved(contentOf(file, it), 0)[0]?.written).join(':');
      return version ? resolved(contentOf(file, version), 0).map((span): [string, Span] => [name, span]) : [];
    });
}

function contentOf(file: ManifestText, { end, content }: Element): Span {
  return { file, start: (end ?? 0) - content.trimStart().length, written: content.trim() };
}

function inGradle(file: ManifestText, texts: readonly ManifestText[]): [string, Span][] {
  return [...file.text.matchAll(GRADLE_PACKAGE)]
    .slice(0, MAX_PER_FILE)
    .flatMap(({ 1: group, 2: artifact, 3: isReference, 4: written = '', indices }) => {
      const name = `${group}:${artifact}`;
      if (!isReference && /^[rv]?\d/.test(written)) return [[name, { file, start: indices?.[4]?.[0] ?? 0, written }]];
      const variable = escapePattern(isReference ? written : written.replace(/.*[${.]/, ''));
      const definition = new RegExp(
        `(?<![\\w-])${variable}["']?[ \\t]{0,80}[=:][ \\t]{0,80}["']?([rv]?\\d[\\w.-]{0,100})(?=["'\\s]|$)`,
        'dg',
      );
      const sources = isReference ? [file] : texts.filter(({ path }) => !path.endsWith('.toml'));
      return nearest(
        file,
        sources.flatMap((it) => spansOf(it, definition)),
      ).map((span): [string, Span] => [name, span]);
    });
}

/** A module's own definition overrides that of a folder above it, and that one any other. */
function nearest({ path }: ManifestText, definitions: readonly Span[]): Span[] {
  const rank = ({ file }: Span): number => {
    const folder = posix.dirname(`/${file.path}`);
    return `/${path}`.startsWith(posix.join(folder, '/')) ? folder.length : 0;
  };
  const best = Math.max(...definitions.map(rank));
  return definitions.filter((it) => rank(it) === best);
}
