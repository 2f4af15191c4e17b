import type { Requirement, RuntimeName } from '../../core/task/runtimes.ts';
import { parseConstraint } from './constraint.ts';

/** Python 3.6 was the usual release in 2018, and each later year had the next one. */
const FIRST = { year: 2018, minor: 6 };
/** Code that is newer than this runs on the releases that are used by default. */
const LAST_YEAR = 2022;

/**
 * Adds the Python of an old commit's year, unless the repository names the versions that it is developed or tested
 * with. A range such as `>=3.6` does not count, since it was written before the releases that break the code.
 */
export function withPythonOfItsTime(
  requirements: readonly Requirement[],
  runtimes: readonly RuntimeName[],
  committed: Date | null,
): readonly Requirement[] {
  const year = committed?.getUTCFullYear() ?? Number.POSITIVE_INFINITY;
  if (year > LAST_YEAR || !runtimes.includes('python')) return requirements;
  const version = `3.${FIRST.minor + Math.max(year - FIRST.year, 0)}`;
  const overrules = ({ runtime, kind, version: written }: Requirement): boolean => {
    const constraint = runtime === 'python' ? parseConstraint(runtime, written) : null;
    if (!constraint) return false;
    return kind === 'range' ? !constraint.accepts(`${version}.99`) : constraint.type !== 'floating';
  };
  if (requirements.some(overrules)) return requirements;
  return [...requirements, { runtime: 'python', kind: 'tested', version, file: `a commit of ${year}` }];
}
