// Keeps the operator's mirror out of `uv.lock`.

const MAX_LINE_CHARS = 2000;
const PACKAGE_START = /^(?=\[\[package\]\]$)/m;
const SOURCE = /^source = \{ registry = "([^"\n]*)" \}$/m;
const FILE = /^(?:sdist =| +) \{ (?:url|path) = "([^"]+)"/;
/** The public index keeps a file under its digest, and so do the mirrors that copy its layout. */
const PUBLIC_PATH = /\/[\da-f]{2}\/[\da-f]{2}\/[\da-f]{60}\/[^/]+$/;

export interface Indexes {
  /** The index that the operator's pip uses. */
  readonly mirror: string;
  /** The index that pip and uv use when they are told of no other, and the host of its files. */
  readonly home: string;
  readonly fileHost: string;
}

/** Names the mirror as the source of the public packages, so that uv keeps their locked versions. */
export function throughMirror(lockfile: string, { mirror, home }: Indexes): string {
  return withRegistry(lockfile, home, mirror);
}

/**
 * The lockfile as uv would have written it without the mirror, unless the committed one uses the mirror too. Returns
 * null when a file's public address is unknown, or a package has moved to another index.
 */
export function withoutMirror(lockfile: string, committed: string, indexes: Indexes): string | null {
  const { mirror, home } = indexes;
  const before = registriesOf(committed);
  const isMirror = (registry: string): boolean => isSame(registry, mirror);
  const staysOnMirror = !isSame(mirror, home) && [...before.values()].some(isMirror);
  const known = new Map(committed.split('\n').map((line) => [fileIn(line)?.split('/').at(-1), line]));
  const packages = lockfile.split(PACKAGE_START).map((text) => {
    if (staysOnMirror || !isMirror(SOURCE.exec(text)?.[1] ?? '')) return text;
    const lines = text.split('\n').map((line) => publicLine(line, known, indexes));
    return lines.includes(null) ? null : lines.join('\n');
  });
  if (packages.includes(null)) return null;
  const result = staysOnMirror ? lockfile : withRegistry(packages.join(''), mirror, home);
  const hasMoved = [...registriesOf(result)].some(([name, it]) => !isSame(it, before.get(name) ?? it));
  const host = `//${URL.parse(mirror)?.host}/`;
  const leaks = !isSame(mirror, home) && result.includes(host) && !committed.includes(host);
  return hasMoved || leaks ? null : result;
}

/** A file that was locked before keeps its whole line, since mirrors leave out sizes and dates. */
function publicLine(line: string, known: ReadonlyMap<string | undefined, string>, indexes: Indexes): string | null {
  const address = fileIn(line);
  if (!address) return line;
  const path = PUBLIC_PATH.exec(address)?.[0];
  const moved = path ? line.replace(address, () => `https://${indexes.fileHost}/packages${path}`) : null;
  return known.get(address.split('/').at(-1)) ?? moved;
}

function fileIn(line: string): string | undefined {
  return line.length <= MAX_LINE_CHARS ? FILE.exec(line)?.[1] : undefined;
}

/** Maps each package's name to its registry. */
function registriesOf(lockfile: string): Map<string, string> {
  const entries = lockfile.split(PACKAGE_START).flatMap((text): [string, string][] => {
    const [name, registry] = [/^name = "(.*)"$/m.exec(text)?.[1], SOURCE.exec(text)?.[1]];
    return name && registry ? [[name, registry]] : [];
  });
  return new Map(entries);
}

function withRegistry(lockfile: string, from: string, to: string): string {
  return lockfile.replace(/(?<=\{ registry = ")[^"\n]{1,2000}/g, (found) => (isSame(found, from) ? to : found));
}

function isSame(one: string, other: string): boolean {
  return one.replace(/\/$/, '') === other.replace(/\/$/, '');
}
