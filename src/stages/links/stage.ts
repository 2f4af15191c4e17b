import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Unread } from '../../core/task/attachment.ts';
import { excerptsOf, type Link, MAX_FILES, MAX_REFERENCES } from '../../core/task/link.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { isBareHash, parseReference } from '../../core/task/reference.ts';
import { pinsOf } from '../../core/task/state.ts';
import { attachmentName } from '../../messages/attachments.ts';
import { toExcerpt } from './text.ts';

const LIMITS: Record<Link['type'], number> = { file: MAX_FILES, reference: MAX_REFERENCES };
/** These causes are known from the address alone, so they do not count towards the limits. */
const UNFETCHED_CAUSES: readonly Unread['cause'][] = ['elsewhere', 'offline', 'other-repository'];
/** A firewall that blocks the attachment hosts looks like an outage, so after these waits the task goes on without. */
const DOWNLOAD_WAITS_MS = [5_000, 30_000];

/** Reads the attached files and the references, or records why it could not. What they link to is not followed. */
export const links = defineStage({ name: 'links', run });

async function run(context: StageContext): Promise<Outcome<Link[]>> {
  const fetched = { file: 0, reference: 0 };
  const done: Link[] = [];
  for (const link of context.state.links) {
    if (link.parts) done.push(link);
    else if (fetched[link.type] === LIMITS[link.type]) done.push(unread(link, { cause: 'too-many-links' }));
    else {
      const reading = await (link.type === 'file' ? readAttached(context, link) : readReference(context, link, done));
      if (reading.status !== 'passed') return reading;
      const isFree = reading.output.parts?.some(
        (part) => 'unread' in part && UNFETCHED_CAUSES.includes(part.unread.cause),
      );
      if (!isFree) fetched[link.type] += 1;
      done.push(reading.output);
    }
  }
  return passed(done);
}

async function readAttached({ host, state, secrets, signal }: StageContext, link: Link): Promise<Outcome<Link>> {
  const download = await host.attachment(link.address, signal);
  if (download.status !== 'passed') return download;
  if ('bytes' in download.output) {
    const { partsOf } = await import('./files.ts');
    return passed({ ...link, parts: partsOf(attachmentName(link), download.output.bytes, secrets) });
  }
  const waitMs = download.output.unread.cause === 'unreachable' && DOWNLOAD_WAITS_MS[state.pauses];
  if (!waitMs) return passed(unread(link, download.output.unread));
  const at = new Date(Date.now() + waitMs).toISOString();
  return { status: 'errored', reason: 'An attachment could not be downloaded from GitHub.', retry: { at } };
}

async function readReference(
  { host, state, secrets }: StageContext,
  link: Link,
  earlier: readonly Link[],
): Promise<Outcome<Link>> {
  const reference = parseReference(link.address);
  const outcome = reference ? await host.referenced(reference, pinsOf(state)) : passed(null);
  if (outcome.status !== 'passed') return outcome;
  const found = outcome.output;
  if (found && 'unread' in found) return passed(unread(link, found.unread));
  // The same thing can be written in several ways, and the host gives it one name.
  if (!found || excerptsOf(earlier).some(({ name }) => name === found.name)) return passed({ ...link, parts: [] });
  const { name, text, fromOutsider } = found;
  return passed({ ...link, parts: [toExcerpt({ name, text, isLog: false }, secrets)], fromOutsider });
}

function unread(link: Link, reason: Unread): Link {
  const isGuess = link.type === 'reference' && isBareHash(link.address);
  return { ...link, parts: isGuess ? [] : [{ name: attachmentName(link), unread: reason }] };
}
