import { closest } from 'fastest-levenshtein';
import { profileOf } from '../../../features/specialists/careers.ts';
import { SPECIALIST_REPLIES, specialistDetails, specialistsList } from '../../../features/specialists/messages.ts';
import { nameOf } from '../../../features/specialists/page.ts';
import { type Entry, type OwnPages, readOwnPages, shelfOf } from '../../../features/specialists/shelf.ts';
import type { Profile } from '../../../features/specialists/types.ts';
import { masked } from '../../../lib/mask.ts';
import { type Call, ifPermitted } from './call.ts';
import type { EventContext } from './visit.ts';

const VERB = /^(promote|archive)(?:\s|$)/i;
const STATUSES = { promote: 'active', archive: 'archived' } as const;

/** `/agent specialists [promote|archive] [name]`, from a writer. */
export async function specialists(call: Call): Promise<string | null> {
  const { visit, key, words } = call;
  const { store, runnerDeps, secrets, log } = visit.parts;
  const repositoryId = visit.repositoryKey;
  const line = words?.split('\n', 1)[0]?.trim() ?? '';
  const typed = VERB.exec(line)?.[1]?.toLowerCase();
  const verb = typed === 'promote' || typed === 'archive' ? typed : null;
  const name = nameOf(line.replace(VERB, '').replace(/\.md`?$/i, ''));
  if (verb && !name) return SPECIALIST_REPLIES.noName(verb);

  const own = masked(await ownPages(visit), secrets);
  const stored = await store.specialists.all(repositoryId, (message) =>
    log.warn({ repository: repositoryId }, message),
  );
  const shelf = await shelfOf(own.pages, stored);
  const profile = (entry: Entry): Promise<Profile> => profileOf(store, repositoryId, entry, new Date());
  if (!name) return specialistsList(await Promise.all(shelf.map(profile)), own.skipped, runnerDeps.learningUsd > 0);

  const entry = shelf.find(({ page }) => page.name === name);
  const names = shelf.map(({ page }) => page.name);
  if (!entry) return SPECIALIST_REPLIES.unknown(name, closest(name, names));
  if (!verb) return specialistDetails(await profile(entry));
  return ifPermitted(call, async () => {
    await store.specialists.overrule(repositoryId, name, STATUSES[verb]);
    await visit.record(key, `${verb}-specialist`, { name });
    return SPECIALIST_REPLIES[verb](name);
  });
}

/** From the mirror, so that they are read exactly as a task reads them. */
async function ownPages(visit: EventContext): Promise<OwnPages> {
  const repository = await visit.repository();
  const mirror = visit.parts.mirrors.of(visit.repositoryKey);
  const tip = (await mirror.fetch(await repository.remote('read'), ['HEAD'])).get('HEAD');
  return tip ? readOwnPages(await mirror.trees.files(tip)) : { pages: [], skipped: [] };
}
