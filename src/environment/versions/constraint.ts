// Reads a version or a range as version files, npm, PEP 440 and Poetry write it.
import semver from 'semver';
import type { RuntimeName } from '../../core/task/runtimes.ts';

export type Constraint =
  /** A whole or partial version, such as `20` or `3.11.4`. */
  | { readonly type: 'version'; readonly version: string; accepts(version: string): boolean }
  | { readonly type: 'range'; accepts(version: string): boolean }
  /** A name for whatever is current, such as `stable`. */
  | { readonly type: 'floating'; accepts(version: string): boolean };

const MAX_CHARS = 200;
const FLOATING = /^(?:[*x]|latest|current|stable|oldstable|node|system|default|lts(?:\/(?:\*|-\d))?)$/;
/** The names of Node's long-term releases, which have every even number from 4. */
const NODE_CODE_NAMES = 'argon boron carbon dubnium erbium fermium gallium hydrogen iron jod krypton'.split(' ');
/** Other implementations of a language, whose numbers are not the usual one's. */
const OTHER_IMPLEMENTATION = /^(?:pypy|graalpy|jython|iojs|(?:ana|mini)(?:conda|forge)|nightly|beta)/;
/** `.python-version` may name a virtual environment, such as `app2`. */
const PYTHON_ENVIRONMENT = /^[a-z][^.]*\d[^.]*$/;
/** A vendor may stand before the numbers, and a build or a pre-release after them. */
const VERSION = /^(?:[a-z][a-z-]*?(?:64-)?)?(\d+(?:\.\d+){0,2})(?:\.[x*]|\.\d+)*(?:[-+_@a-z][\w.+-]*)?$/;

/** Returns null for text that names no release of this runtime, such as `nightly`. */
export function parseConstraint(runtime: RuntimeName, written: string): Constraint | null {
  const text = written.trim().toLowerCase();
  if (text.length > MAX_CHARS || OTHER_IMPLEMENTATION.test(text)) return null;
  if (runtime === 'python' && PYTHON_ENVIRONMENT.test(text)) return null;
  if (FLOATING.test(text)) return { type: 'floating', accepts: () => true };
  const version = runtime === 'node' ? (nodeRelease(text) ?? numbersIn(text)) : numbersIn(text);
  if (version !== undefined) {
    // Java 8 and earlier are also called 1.8 and so on, and vendors number their updates differently.
    const numbers = runtime === 'java' ? version.replace(/^1\.(?=\d)/, '').replace(/\..*/, '') : version;
    return { type: 'version', version: numbers, accepts: (other) => satisfies(other, numbers) };
  }
  const clauses = text.split(',').flatMap((clause) => (clause.trim() ? [parseClause(runtime, clause.trim())] : []));
  if (clauses.length === 0 || clauses.some(({ range }) => semver.validRange(range) === null)) return null;
  return {
    type: 'range',
    accepts: (other) => clauses.every(({ range, isExcluded }) => satisfies(other, range) !== isExcluded),
  };
}

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

function satisfies(version: string, range: string): boolean {
  return semver.satisfies(semver.coerce(version) ?? '', range);
}

function numbersIn(text: string): string | undefined {
  return VERSION.exec(text.replace(/^={1,3} ?/, ''))?.[1];
}

function nodeRelease(text: string): string | undefined {
  const index = NODE_CODE_NAMES.indexOf(text.replace(/^lts[/-]/, ''));
  return index === -1 ? undefined : String(4 + 2 * index);
}

/** Turns one clause of PEP 440 into a range of npm's. Other text stays as it is. */
function parseClause(runtime: RuntimeName, clause: string): { range: string; isExcluded: boolean } {
  const [, operator, version = ''] =
    /^(===?|!=|~=|>=?|<=?)\s*(\d+(?:\.\d+){0,2})(?:\.\*|\.?[a-z]+\d*)?$/.exec(clause) ?? [];
  const parts = version.split('.');
  if (operator === undefined) return { range: clause, isExcluded: false };
  if (operator === '~=') return { range: `>=${version} ${parts.slice(0, -1).join('.')}`, isExcluded: false };
  if (operator.startsWith('=') || operator === '!=') return { range: version, isExcluded: operator === '!=' };
  // To pip, `>3.8` means `>3.8.0`. To npm it means `>=3.9`.
  const bound = runtime === 'python' ? [...parts, '0', '0'].slice(0, 3).join('.') : version;
  return { range: `${operator}${bound}`, isExcluded: false };
}
