import type { Delivery } from '../../../core/task/change.ts';
import { pinsOf } from '../../../core/task/state.ts';
import type { Progress } from '../../../core/task/task.ts';
import { replacementNote } from '../../../messages/bot-updates.ts';
import {
  hasUnprovenMark,
  isDraft,
  markTitle,
  type PullFacts,
  pullBody,
  withFreshEvidence,
} from '../../../messages/pull-request.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import { apiErrorOf, orNull } from '../api/errors.ts';
import { TooEarly } from '../api/lag.ts';
import { historyOf, type Origin, tasksOnPull } from '../threads/request.ts';
import type { Publisher } from './publisher.ts';

const TEMPLATE_PATH = /^(\.github\/|docs\/)?pull_request_template(\.md|\.txt)?$/i;
const TO_DRAFT_MUTATION =
  'mutation ($id: ID!) { convertPullRequestToDraft(input: { pullRequestId: $id }) { clientMutationId } }';
const MARK_READY_MUTATION =
  'mutation ($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }';

/** Opens the task's one pull request. */
export async function ensurePull(
  publisher: Publisher,
  mirror: Mirror,
  progress: Progress,
  origin: Origin,
  { branch, head, base }: Omit<Delivery, 'pull'> & { readonly base: string },
): Promise<number> {
  const { id, state } = progress.task;
  const [subject = ''] = state.commit?.message.split('\n') ?? [];
  const template = await readTemplate(mirror, state.pins?.trusted ?? head);
  const purpose = origin.botBranch
    ? replacementNote(origin.number, pinsOf(state).start)
    : fixesNote(origin.number, base === publisher.repository.defaultBranch);
  const body = pullBody({ progress, head, followUps: [] }, purpose, template);
  const draft = isDraft(progress);
  return openPull(publisher, `pull-of:${id}`, { branch, head, base, title: markTitle(subject, draft), body, draft });
}

function fixesNote(issue: number, targetsDefault: boolean): string {
  const caveat = '. GitHub closes an issue only for a merge into the default branch, so close it yourself.';
  return `Fixes #${issue}${targetsDefault ? '' : caveat}`;
}

interface NewPull extends Omit<Delivery, 'pull'> {
  readonly base: string;
  readonly title: string;
  readonly body: string;
  readonly draft: boolean;
}

/** Opens one pull request for each key, and returns its number. */
export function openPull(publisher: Publisher, key: string, pull: NewPull): Promise<number> {
  const { api, ref } = publisher.repository;
  const { branch, head, base, title, body, draft } = pull;
  const fields = { ...ref, head: branch, base, title, body: publisher.sanitize(body) };
  return publisher.ensure({
    key,
    find: async () => {
      // A closed pull request counts too: closing rejects the change, so it is not opened again without a new request.
      const query = { ...ref, head: `${ref.owner}:${branch}`, state: 'all' as const, per_page: 100 };
      const pulls = await api.paginate(api.pulls.list, query);
      return pulls.find((other) => other.state === 'open' || other.head.sha === head)?.number ?? null;
    },
    create: async () => {
      const created = await api.pulls.create({ ...fields, draft }).catch((error: unknown) => {
        const message = apiErrorOf(error)?.message ?? '';
        if (/pull request already exists/i.test(message)) throw new TooEarly();
        if (draft && /draft/i.test(message)) return api.pulls.create(fields);
        throw error;
      });
      return created.data.number;
    },
  });
}

async function readTemplate({ trees }: Mirror, commit: string): Promise<string | null> {
  const files = await trees.files(commit);
  const template = files.entries.find(({ path }) => TEMPLATE_PATH.test(path));
  return template ? new TextDecoder().decode((await files.read(template.path)) ?? undefined) : null;
}

/** Updates the evidence, the title's unproven mark and the draft state of Redgreen's pull request to match its head. */
export async function refreshPull(
  publisher: Publisher,
  progress: Progress,
  number: number,
  head: string,
): Promise<void> {
  const { api, ref } = publisher.repository;
  const { data: pull } = await api.pulls.get({ ...ref, pull_number: number });
  const earlier = tasksOnPull(number, await historyOf(publisher.deps.store, progress.task.thread)).toReversed();
  const titles = earlier.flatMap(({ state }) =>
    state.delivery && state.candidate ? [state.candidate.change.title] : [],
  );
  const facts: PullFacts = { progress, head, followUps: publisher.mask(titles.slice(1)) };

  const isReady =
    !isDraft(progress) &&
    progress.conclusions.every(({ conclusion }) => conclusion !== 'failure' && conclusion !== 'action_required');
  const wasMarked = hasUnprovenMark(pull.title);
  // Leave draft state before unmarking the title: the mark is how a retry knows that Redgreen made the draft.
  if (isReady && wasMarked && pull.draft) await api.graphql(MARK_READY_MUTATION, { id: pull.node_id });
  // Not every repository supports drafts. The title's mark is then the only sign.
  if (progress.task.state.publishing && !pull.draft)
    await orNull(api.graphql(TO_DRAFT_MUTATION, { id: pull.node_id }), 403, 422);
  const title = markTitle(pull.title, isDraft(progress) || (wasMarked && !isReady));
  const body = publisher.sanitize(withFreshEvidence(pull.body ?? '', facts));
  if (title !== pull.title || body !== pull.body) await api.pulls.update({ ...ref, pull_number: number, title, body });
}
