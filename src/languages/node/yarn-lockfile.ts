// Yarn locks each range by itself, and has no command that all its releases share to move one. So these functions move
// ranges between the lockfile's entries, and the next install tidies the file.
import { isDeepStrictEqual } from 'node:util';
import semver from 'semver';

/** An entry's first line, which lists its patterns, and its indented lines. */
const ENTRY = /^([^\s#].*):(\r?\n)((?: .*\r?\n)+)/gm;
const NEEDS_QUOTES = /^[^a-z]|[\s:]/i;

/** Gives these ranges to the entry that locks `version`, and takes them from any other. */
export function withRangesAt(lockfile: string, name: string, version: string, ranges: readonly string[]): string {
  return withRanges(lockfile, name, (own, locked) =>
    locked === version ? [...new Set([...own, ...ranges])] : own.filter((range) => !ranges.includes(range)),
  );
}

/** Unlocks each range that admits `version` and is locked to an earlier one. */
export function withoutEarlier(lockfile: string, name: string, version: string): string {
  return withRanges(lockfile, name, (own, locked) =>
    own.filter((range) => !(semver.valid(locked) && semver.lt(locked, version) && semver.satisfies(version, range))),
  );
}

function withRanges(lockfile: string, name: string, change: (ranges: string[], locked: string) => string[]): string {
  const isModern = lockfile.includes('__metadata:');
  const prefix = `${name}@${isModern ? 'npm:' : ''}`;
  return lockfile.replace(ENTRY, (entry, header: string, ending: string, body: string) => {
    const patterns = header.replaceAll('"', '').split(', ');
    const own = patterns.filter((it) => it.startsWith(prefix));
    if (own.length === 0) return entry;
    const locked = /^ {2}version:? "?([^"\s]+)/m.exec(body)?.[1] ?? '';
    const ranges = change(
      own.map((it) => it.slice(prefix.length)),
      locked,
    );
    const kept = [...patterns.filter((it) => !own.includes(it)), ...ranges.map((range) => prefix + range)];
    if (isDeepStrictEqual(kept.toSorted(), patterns.toSorted())) return entry;
    const written = isModern
      ? `"${kept.join(', ')}"`
      : kept.map((it) => (NEEDS_QUOTES.test(it) ? `"${it}"` : it)).join(', ');
    return kept.length > 0 ? `${written}:${ending}${body}` : '';
  });
}
