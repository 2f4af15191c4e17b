export interface BranchChoice {
  /** A name that git accepts beside the existing branches. */
  readonly free: string;
  /** The existing branches whose names were tried first. An earlier attempt at the same push may have created one of them. */
  readonly passedOver: readonly string[];
}

/**
 * Git stores a branch as a file, so `a` and `a/b` cannot both exist, nor `a` and `A` on many file systems. A slash after
 * the name of an existing branch becomes a dash, and a name that is taken gets a number.
 */
export function chooseBranch(wanted: string, existing: readonly string[]): BranchChoice {
  const branches = new Set(existing.map(fold));
  const folders = new Set([...branches].flatMap(foldersOf));
  const first = wanted.split('/').reduce((name, part) => `${name}${branches.has(fold(name)) ? '-' : '/'}${part}`);
  const passedOver: string[] = [];
  for (let number = 1; ; number++) {
    const name = number === 1 ? first : `${first}-${number}`;
    if (!branches.has(fold(name)) && !folders.has(fold(name))) return { free: name, passedOver };
    if (existing.includes(name)) passedOver.push(name);
  }
}

function fold(name: string): string {
  return name.normalize().toLowerCase();
}

function foldersOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}
