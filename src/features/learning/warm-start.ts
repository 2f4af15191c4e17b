import type { PastChange } from '../../codemap/location.ts';
import { best } from '../../codemap/tally.ts';
import { MIN_RELATEDNESS } from './related.ts';
import { rarity, type Subject, vectorOf } from './vectors.ts';

const CANDIDATES = 10;
/** A commit that changes more is a sweep, and says nothing about any one file. */
const MAX_CHANGED_FILES = 15;

export interface RelatedCommit {
  readonly commit: PastChange;
  readonly relatedness: number;
}

/** The commits that are most like a subject, best first. They are read from git, so a first task has them too. */
export function findRelatedCommits(history: readonly PastChange[], subject: Subject): RelatedCommit[] {
  const commits = history
    .filter(({ paths }) => paths.length > 0 && paths.length <= MAX_CHANGED_FILES)
    .map((commit) => ({
      commit,
      vector: vectorOf({ title: commit.subject, body: '', labels: [], paths: commit.paths }),
    }));
  const query = [...vectorOf({ ...subject, labels: [] })].map(([term, weight]) => {
    const holders = commits.filter(({ vector }) => vector.has(term)).length;
    return { term, weight: weight * rarity(holders, commits.length) ** 2 };
  });
  const scored = commits.map(({ commit, vector }) => ({
    commit,
    relatedness: query.reduce((sum, { term, weight }) => sum + weight * (vector.get(term) ?? 0), 0),
  }));
  return best(scored, ({ relatedness }) => (relatedness >= MIN_RELATEDNESS ? relatedness : 0), CANDIDATES);
}
