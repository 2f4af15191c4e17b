import type { Settings } from '../../core/task/settings.ts';
import { plannedProject } from '../../environment/plan.ts';
import { visible } from '../../lib/format.ts';
import { mayHoldTests, splitTests } from '../../stages/shared/test-hunks.ts';
import type { StoredTask } from '../../store/tasks.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { PastCommit } from './types.ts';

/** Finds the latest commits up to `tip` that changed source and tests together, and are within a task's size limits. */
export async function findFixes(
  mirror: Mirror,
  tip: string,
  settings: Settings,
  count: number,
  signal: AbortSignal,
): Promise<string[]> {
  const { trees, history } = mirror;
  const project = await plannedProject(await trees.files(tip), settings);
  const found: string[] = [];
  for (const { sha, paths } of await history.recent(tip)) {
    if (found.length >= count) break;
    signal.throwIfAborted();
    const mayBeFix = paths.some((path) => project.isSource(path)) && paths.some((path) => mayHoldTests(project, path));
    if (!mayBeFix || paths.length > settings.limits.files) continue;
    const { tests, rest } = await splitTests(trees, project, await trees.of(`${sha}^`), sha);
    const lines = [...tests, ...rest].reduce((sum, { added, removed }) => sum + added + removed, 0);
    const isFix = tests.length > 0 && rest.some(({ path }) => project.isSource(path));
    if (isFix && lines <= settings.limits.lines) found.push(sha);
  }
  return found;
}

export interface CaseSources {
  readonly settings: Settings;
  /** Maps a commit to the text of the issue that it fixed, where that is known. */
  readonly issues: ReadonlyMap<string, { readonly title: string; readonly body: string }>;
  /** The repository's own tasks, one of which may have made the commit. */
  readonly tasks: readonly StoredTask[];
}

/** Returns the cases oldest first. Each commit must have a parent. A merge is compared with its first parent. */
export async function casesOf(
  mirror: Mirror,
  commits: readonly string[],
  { settings, issues, tasks }: CaseSources,
  signal: AbortSignal,
): Promise<PastCommit[]> {
  const show = (commit: string, format: string): Promise<string> =>
    mirror.git.line(['log', '-1', '--no-show-signature', `--format=${format}`, commit, '--']);
  const cases: { readonly commit: PastCommit; readonly depth: number }[] = [];
  for (const fix of new Set(commits)) {
    signal.throwIfAborted();
    const [base = '', baseTime] = (await show(`${fix}^`, '%H %ct')).split(' ');
    const [writtenTime, ...lines] = (await show(fix, '%at%n%B')).split('\n');
    const message = visible(lines.join('\n')).trim();
    const [subject = '', ...body] = message.split('\n');
    const issue = issues.get(fix) ?? { title: subject, body: body.join('\n').trim() };
    // Recall must end before any task that made this commit, which would reveal the fix. A squash is dated later.
    // the fix.
    const producers = tasks.filter(({ state, brief }) => {
      const committed = state.commit?.message.split('\n')[0];
      return brief.title === issue.title || (committed && message.includes(committed));
    });
    const times = [
      Number(baseTime) * 1000,
      Number(writtenTime) * 1000,
      ...producers.map(({ createdAt }) => +createdAt),
    ];
    const before = new Date(Math.min(...times));
    const text = issues.has(fix) ? 'issue' : 'commit';
    cases.push({
      commit: { base, fix, subject, text, before, settings, issue: { ...issue, labels: [] } },
      depth: Number(await mirror.git.line(['rev-list', '--count', fix, '--'])),
    });
  }
  return cases.toSorted((a, b) => a.depth - b.depth).map(({ commit }) => commit);
}
