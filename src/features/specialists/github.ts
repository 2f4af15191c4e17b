import { closest } from 'fastest-levenshtein';
import { type Command, type Invocation, ifPermitted } from '../../hosts/github/commands/command.ts';
import type { EventContext } from '../../hosts/github/context.ts';
import { masked } from '../../lib/redact.ts';
import { repositoryScope } from '../learning/context.ts';
import { type CatalogEntry, listSpecialists, type RepositoryPages, readRepositoryPages } from './catalog.ts';
import { profileOf } from './lifecycle.ts';
import { SPECIALIST_REPLIES, specialistDetails, specialistsList } from './messages.ts';
import { nameOf } from './page.ts';
import { overrideStatus, storedSpecialists } from './queries.ts';
import type { Profile } from './types.ts';

const VERB = /^(promote|archive)(?:\s|$)/i;
const STATUSES = { promote: 'active', archive: 'archived' } as const;

export function specialists({ learningUsd }: { readonly learningUsd: number }): Command {
  return {
    name: 'specialists',
    args: '[[promote or archive] <name>]',
    description: 'Lists the specialists with their records, or shows, promotes or archives one',
    allowedOn: 'issues-and-pulls',
    run: (invocation) => run(invocation, learningUsd > 0),
  };
}

async function run(invocation: Invocation, hasLearningBudget: boolean): Promise<string | null> {
  const { context, key, words } = invocation;
  const { store, secrets } = context.deps;
  const scope = repositoryScope(context.deps, context.repositoryKey);
  const line = words?.split('\n', 1)[0]?.trim() ?? '';
  const typed = VERB.exec(line)?.[1]?.toLowerCase();
  const verb = typed === 'promote' || typed === 'archive' ? typed : null;
  const name = nameOf(line.replace(VERB, '').replace(/\.md`?$/i, ''));
  if (verb && !name) return SPECIALIST_REPLIES.noName(verb);

  const own = masked(await repositoryPages(context), secrets);
  const catalog = await listSpecialists(own.pages, await storedSpecialists(scope));
  const profile = (entry: CatalogEntry): Promise<Profile> => profileOf(store, scope.repositoryId, entry, new Date());
  if (!name) return specialistsList(await Promise.all(catalog.map(profile)), own.skipped, hasLearningBudget);

  const entry = catalog.find(({ page }) => page.name === name);
  const names = catalog.map(({ page }) => page.name);
  if (!entry) return SPECIALIST_REPLIES.unknown(name, closest(name, names));
  if (!verb) return specialistDetails(await profile(entry));
  return ifPermitted(invocation, async () => {
    await overrideStatus(scope, name, STATUSES[verb]);
    await context.audit(key, `${verb}-specialist`, { name });
    return SPECIALIST_REPLIES[verb](name);
  });
}

/** Reads the repository's specialist pages from the mirror, exactly as a task does. */
async function repositoryPages(context: EventContext): Promise<RepositoryPages> {
  const repository = await context.repository();
  const mirror = context.deps.mirrors.of(context.repositoryKey);
  const tip = (await mirror.fetch(await repository.remote('read'), ['HEAD'])).get('HEAD');
  return tip ? readRepositoryPages(await mirror.trees.files(tip)) : { pages: [], skipped: [] };
}
