import { loadToolings } from '../../../languages/index.ts';
import { Links } from '../../../store/links.ts';
import type { Store } from '../../../store/store.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/errors.ts';
import type { OpenRepair } from './bot-updates.ts';
import type { UpdateFacts } from './decision.ts';
import { asGitHubTask, historyOf } from './request.ts';

/** Gathers what `admit` needs to know about a bot's pull request. */
export async function gatherUpdateFacts(repository: Repository, number: number, store: Store): Promise<UpdateFacts> {
  const { api, ref } = repository;
  const files = await api.paginate(api.pulls.listFiles, { ...ref, pull_number: number, per_page: 100 });
  const patterns = (await loadToolings()).map(({ installRules }) => installRules.dependencyFiles);
  const changesPackages = files.some(({ filename }) => patterns.some((pattern) => pattern.test(filename)));
  return { changesPackages, repairs: await openRepairs(repository, number, store) };
}

async function openRepairs({ api, ref, key }: Repository, number: number, store: Store): Promise<OpenRepair[]> {
  const links = new Links(store, key);
  const repairs: OpenRepair[] = [];
  for (const { pull, issue: update } of await links.openPulls()) {
    const history = await historyOf(store, await links.threadOf(update));
    const branch = history.find(({ origin }) => origin.botBranch !== null)?.origin.botBranch;
    // GitHub is asked about this update's own replacement, since a lost webhook would otherwise block it for good.
    const current = update === number && (await orNull(api.pulls.get({ ...ref, pull_number: pull }), 404));
    if (branch && (current === false || current?.data.state === 'open')) repairs.push({ update, branch, pull });
  }
  for (const { origin } of (await store.tasks.open({ repositoryId: key })).map(asGitHubTask)) {
    if (origin.botBranch !== null) repairs.push({ update: origin.number, branch: origin.botBranch, pull: null });
  }
  return repairs;
}
