// Finds, among the webhooks that are never stored, the few in which someone did ask for work.
import { z } from 'zod';
import type { IgnoreReason } from '../../../store/ignored.ts';
import type { Store } from '../../../store/store.ts';
import type { GitHubApp } from '../api/app.ts';
import { mentions } from '../commands/mention.ts';
import { findCommand } from '../commands/parse.ts';
import { resemblesLabel } from './labels.ts';
import { accountSchema, isBot } from './payloads.ts';

const READ_ACTIONS = ['labeled', 'created', 'submitted', 'edited'] as const;

const threadSchema = z.object({ number: z.int32(), updated_at: z.coerce.date() }).optional();
const textSchema = z.object({ body: z.string().nullish() }).optional();
const eventSchema = z.object({
  action: z.enum(READ_ACTIONS),
  sender: accountSchema,
  repository: z.object({ id: z.number(), full_name: z.string() }),
  issue: threadSchema,
  pull_request: threadSchema,
  label: z.object({ name: z.string() }).optional(),
  comment: textSchema,
  review: textSchema,
  changes: z.object({ body: z.object({ from: z.string().nullable() }).optional() }).optional(),
});
type Event = z.infer<typeof eventSchema>;

/** What the receiver has already read of every webhook. Most need no more than this. */
interface Source extends Pick<Event, 'sender'> {
  readonly action?: string | undefined;
  readonly repository?: { readonly owner?: { readonly login: string } | null | undefined } | null | undefined;
}

interface Deps {
  readonly allowedOwners: readonly string[];
  readonly app: Pick<GitHubApp, 'login'>;
  readonly store: Store;
}

/** Records why a label, a command or a mention is not read. Any other webhook costs no query. */
export async function recordIfRequest(payload: unknown, source: Source, deps: Deps): Promise<void> {
  const { allowedOwners, app, store } = deps;
  const reason = reasonFor(source, allowedOwners);
  const event = reason && eventSchema.safeParse(payload).data;
  const thread = event?.issue ?? event?.pull_request;
  if (!reason || !event || !thread || !mayAskForWork(event)) return;
  // Without the App's name only a mention is missed, which is no reason to refuse the webhook.
  const login = await app.login().catch(() => '');
  if (event.sender?.login === login || !(event.label || hasRequest(event, login))) return;
  await store.ignored.add({
    repositoryId: String(event.repository.id),
    repositoryName: event.repository.full_name,
    number: thread.number,
    sender: event.sender?.login ?? null,
    // GitHub's time is the same in a redelivery.
    at: thread.updated_at,
    reason,
  });
}

function reasonFor({ action, sender, repository }: Source, allowedOwners: readonly string[]): IgnoreReason | null {
  if (allowedOwners.length > 0 && !allowedOwners.includes(repository?.owner?.login.toLowerCase() ?? '')) return 'owner';
  if (isBot(sender)) return 'bot';
  return action === 'edited' ? 'edited' : null;
}

/** A quick test, which needs neither the App's name nor the repository's settings. */
function mayAskForWork({ label, comment, review }: Event): boolean {
  return label ? resemblesLabel(label.name) : /@|\/agent/i.test((comment ?? review)?.body ?? '');
}

/** An edit counts only if it brings a request that the text did not have, since the earlier one has been read. */
function hasRequest({ action, comment, review, changes }: Event, login: string): boolean {
  const requestIn = (text?: string | null): string | boolean => findCommand(text)?.name ?? mentions(text, login);
  const request = requestIn((comment ?? review)?.body);
  if (action !== 'edited') return Boolean(request);
  return Boolean(request && changes?.body && request !== requestIn(changes.body.from));
}
