import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../test/support/story/repo.ts';
import type { Issue } from '../../test/support/story/thread.ts';
import type { Deployment } from './deployment.ts';
import { checkoutsIn, processesIn } from './leftovers.ts';
import type { CheckRecord, IssueRecord, Records } from './records.ts';

/** Call it while the product still runs: stopping cleans up, and would hide what was left behind until then. */
export async function collectRecords({
  world,
  story,
  maintainers,
  database,
  server,
  workers,
  modelCalls,
}: Deployment): Promise<Records> {
  const { repos } = story.github;
  const issueOf = (thread: string): string => {
    const [id, number] = thread.split('#');
    return `${repos.find(({ record }: Repo) => String(record.id) === id)?.record.name}#${number}`;
  };
  const apps = [server, ...workers];
  const leftovers = processesIn(world.dir).filter(({ pid }) => !apps.some((app) => app.pid === pid));
  const temporary = [...new Set(apps.map(({ env }) => env.TMPDIR))];
  return {
    issues: maintainers.issues.map(issueRecord),
    checks: repos.flatMap(checkRecords),
    tasks: await database.tasks(issueOf),
    saves: await database.saves(),
    modelCalls,
    processes: leftovers.map(({ pid, command }) => `${pid}: ${command.slice(0, 200)}`),
    checkouts: [
      ...apps.flatMap(({ env }) => checkoutsIn(env.AGENT_DATA_DIR)),
      ...temporary.flatMap((dir) => readdirSync(dir).map((name) => join(dir, name))),
    ],
  };
}

function issueRecord({ repo, number, botComments }: Issue): IssueRecord {
  const isOwn = (branch: string): boolean => new RegExp(`/issue-${number}(-\\d+)?$`).test(branch);
  const pulls = repo.botPulls.filter(({ branch }) => isOwn(branch));
  return {
    name: `${repo.record.name}#${number}`,
    branches: [...new Set<string>(repo.botPushes.map(({ ref }) => ref))].filter(isOwn),
    pulls: pulls.map((pull) => ({ number: pull.number, heads: pull.commits })),
    comments: [...botComments, ...pulls.flatMap((pull) => pull.botComments)],
  };
}

function checkRecords({ record }: Repo): CheckRecord[] {
  return record.checks.map(({ sha, name, conclusion }) => ({ repository: record.name, sha, name, conclusion }));
}
