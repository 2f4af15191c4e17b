import { closest } from 'fastest-levenshtein';
import type { Command } from '../../hosts/github/commands/command.ts';
import { type Invocation, ifPermitted } from '../../hosts/github/commands/command.ts';
import type { EventContext } from '../../hosts/github/context.ts';
import { masked } from '../../lib/mask.ts';
import { profileOf } from './careers.ts';
import { SPECIALIST_REPLIES, specialistDetails, specialistsList } from './messages.ts';
import { nameOf } from './page.ts';
import { type Entry, type OwnPages, readOwnPages, shelfOf } from './shelf.ts';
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
  const { store, secrets, log } = context.deps;
  const repositoryId = context.repositoryKey;
  const line = words?.split('\n', 1)[0]?.trim() ?? '';
  const typed = VERB.exec(line)?.[1]?.toLowerCase();
  const verb = typed === 'promote' || typed === 'archive' ? typed : null;
  const name = nameOf(line.replace(VERB, '').replace(/\.md`?$/i, ''));
  if (verb && !name) return SPECIALIST_REPLIES.noName(verb);

  const own = masked(await ownPages(context), secrets);
  const stored = await store.specialists.all(repositoryId, (message) =>
    log.warn({ repository: repositoryId }, message),
  );
  const shelf = await shelfOf(own.pages, stored);
  const profile = (entry: Entry): Promise<Profile> => profileOf(store, repositoryId, entry, new Date());
  if (!name) return specialistsList(await Promise.all(shelf.map(profile)), own.skipped, hasLearningBudget);

  const entry = shelf.find(({ page }) => page.name === name);
  const names = shelf.map(({ page }) => page.name);
  if (!entry) return SPECIALIST_REPLIES.unknown(name, closest(name, names));
  if (!verb) return specialistDetails(await profile(entry));
  return ifPermitted(invocation, async () => {
    await store.specialists.overrule(repositoryId, name, STATUSES[verb]);
    await context.audit(key, `${verb}-specialist`, { name });
    return SPECIALIST_REPLIES[verb](name);
  });
}

/** Reads the repository's specialist pages from the mirror, exactly as a task does. */
async function ownPages(context: EventContext): Promise<OwnPages> {
  const repository = await context.repository();
  const mirror = context.deps.mirrors.of(context.repositoryKey);
  const tip = (await mirror.fetch(await repository.remote('read'), ['HEAD'])).get('HEAD');
  return tip ? readOwnPages(await mirror.trees.files(tip)) : { pages: [], skipped: [] };
}
