/** A registry's address for a package's file: the registry, the name with its scope, and the file. */
const TARBALL = /(https?:\/\/[^\s"',}]{1,300}?\/)((@[\w.~-]{1,214}(?:\/|%2[fF]))?[\w.~-]{1,214}\/-\/[^\s"',}#]{1,500})/;
const ARCHIVE =
  /(?<=integrity: \S{1,200}), tarball: https?:[^\s}]+|::__archiveUrl=[^\s"]+|(?<=: \["[^"]{1,300}", ")https?:[^"]+/;
const RESOLVED = /^ *"?resolved"?:? /;
const MAX_LINE_CHARS = 2000;

interface Address {
  readonly registry: string;
  readonly scope: string | undefined;
  /** The rest of the address, which is the same in every registry. */
  readonly file: string;
}

/**
 * Points a lockfile's public packages at the operator's registry, since yarn 1 fetches each address as it is written.
 * A registry counts as public when it serves a package that has no scope.
 */
export function throughMirror(lockfile: string, mirror: string): string {
  const publicRegistries = new Set(addressesIn(lockfile).flatMap(({ scope, registry }) => (scope ? [] : [registry])));
  const redirect = (line: string): string => {
    const registry = addressIn(line)?.registry;
    return registry && publicRegistries.has(registry) ? line.replace(registry, () => mirror) : line;
  };
  return lockfile.split('\n').map(redirect).join('\n');
}

/**
 * Restores for each package the registry that the committed lockfile has for it, for its scope, or for most packages.
 * If none is known, the address is left out, and the package manager asks whichever registry it is set to.
 */
export function withoutMirror(lockfile: string, committed: string, mirror: string): string {
  const known = addressesIn(committed);
  const byFile = new Map(known.map(({ file, registry }) => [file, registry]));
  const byScope = new Map(known.flatMap(({ scope, registry }) => (scope ? [[scope, registry]] : [])));
  const [mostCommon] = [...Map.groupBy(known, ({ registry }) => registry)].sort((a, b) => b[1].length - a[1].length);
  const originalRegistryOf = ({ file, scope, registry }: Address): string | undefined =>
    byFile.get(file) ?? byScope.get(scope ?? '') ?? (!scope || registry === mirror ? mostCommon?.[0] : undefined);

  const kept: string[] = [];
  for (const line of lockfile.split('\n')) {
    const address = addressIn(line);
    const original = address && originalRegistryOf(address);
    const isForeign = RESOLVED.test(line) && line.includes(mirror) && !committed.includes(mirror);
    if (address && original) kept.push(line.replace(address.registry, () => original));
    else if (!address && !isForeign) kept.push(withoutNewArchive(line, committed));
    // When an object's last member is dropped, remove the comma from the line before it.
    else if (!line.trimEnd().endsWith(',')) kept.push((kept.pop() ?? '').replace(/,(\r?)$/, '$1'));
  }
  return kept.join('\n');
}

/** pnpm and yarn 2+ write an address only where a registry serves a file from an unusual place, and bun for a mirror. */
function withoutNewArchive(line: string, committed: string): string {
  return line.replace(ARCHIVE, (address) => (committed.includes(address) ? address : ''));
}

function addressesIn(lockfile: string): Address[] {
  return lockfile.split('\n').flatMap((line) => addressIn(line) ?? []);
}

function addressIn(line: string): Address | null {
  const [, registry, file, scope] = (line.length <= MAX_LINE_CHARS && RESOLVED.test(line) && TARBALL.exec(line)) || [];
  return registry && file ? { registry, scope, file } : null;
}
