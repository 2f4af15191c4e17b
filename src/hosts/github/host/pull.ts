import type { Delivery } from '../../../core/task/change.ts';
import type { Progress } from '../../../core/task/task.ts';
import {
  hasUnprovenMark,
  isDraft,
  markTitle,
  type PullFacts,
  pullBody,
  withFreshEvidence,
} from '../../../messages/pull-request.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import { faultOf, orNull } from '../api/faults.ts';
import type { Publisher } from '../publish/publisher.ts';
import { tasksOn } from '../threads/follow-up.ts';
import type { Origin } from '../threads/origin.ts';

const TEMPLATE = /^(\.github\/|docs\/)?pull_request_template(\.md|\.txt)?$/i;
const TO_DRAFT =
  'mutation ($id: ID!) { convertPullRequestToDraft(input: { pullRequestId: $id }) { clientMutationId } }';
const MARK_READY =
  'mutation ($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }';

/** Opens the task's one pull request. */
export async function ensurePull(
  publisher: Publisher,
  mirror: Mirror,
  progress: Progress,
  origin: Origin,
  { branch, head, base }: Omit<Delivery, 'pull'> & { readonly base: string },
): Promise<number> {
  const { api, ref } = publisher.repository;
  const { id, state } = progress.task;
  const [subject = ''] = state.commit?.message.split('\n') ?? [];
  const body = pullBody(
    { progress, head, followUps: [] },
    origin.number,
    await readTemplate(mirror, state.pins?.trusted ?? head),
  );
  const draft = isDraft(progress);
  const fields = {
    ...ref,
    head: branch,
    base,
    title: markTitle(subject, draft),
    body: publisher.fit(body),
  };

  return publisher.ensure({
    key: `pull-of:${id}`,
    find: async () => {
      // A closed one counts too: it is a "no", and is not opened again unasked.
      const pulls = await api.paginate(api.pulls.list, {
        ...ref,
        head: `${ref.owner}:${branch}`,
        state: 'all',
        per_page: 100,
      });
      return pulls.find((pull) => pull.state === 'open' || pull.head.sha === head)?.number ?? null;
    },
    create: async () => {
      const created = await api.pulls.create({ ...fields, draft }).catch((error: unknown) => {
        if (draft && /draft/i.test(faultOf(error)?.message ?? '')) return api.pulls.create(fields);
        throw error;
      });
      return created.data.number;
    },
  });
}

async function readTemplate({ trees }: Mirror, commit: string): Promise<string | null> {
  const files = await trees.files(commit);
  const template = files.entries.find(({ path }) => TEMPLATE.test(path));
  return template ? new TextDecoder().decode((await files.read(template.path)) ?? undefined) : null;
}

/** Keeps the evidence, the title's mark and the draft state of Redgreen's own pull request true of its head. */
export async function refreshPull(
  publisher: Publisher,
  progress: Progress,
  number: number,
  head: string,
): Promise<void> {
  const { api, ref } = publisher.repository;
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  const earlier = tasksOn(number, await publisher.parts.store.tasks.inThread(progress.task.thread)).toReversed();
  const titles = earlier.flatMap(({ state }) =>
    state.delivery && state.candidate ? [state.candidate.change.title] : [],
  );
  const facts: PullFacts = { progress, head, followUps: publisher.mask(titles.slice(1)) };

  const isSound =
    !isDraft(progress) &&
    progress.conclusions.every(({ conclusion }) => conclusion !== 'failure' && conclusion !== 'action_required');
  const wasMarked = hasUnprovenMark(pull.title);
  // Before the mark goes, since the mark is how a repeat knows that the draft was ours and not a person's.
  if (isSound && wasMarked && pull.draft) await api.graphql(MARK_READY, { id: pull.node_id });
  // Not every repository can have drafts, and the title's mark then says it alone.
  if (progress.task.state.publishing && !pull.draft)
    await orNull(api.graphql(TO_DRAFT, { id: pull.node_id }), 403, 422);
  const title = markTitle(pull.title, isDraft(progress) || (wasMarked && !isSound));
  const body = publisher.fit(withFreshEvidence(pull.body ?? '', facts));
  if (title !== pull.title || body !== pull.body) await api.pulls.update({ ...ref, pull_number: number, title, body });
}
