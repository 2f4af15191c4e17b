// The part of `admit` for a request on a bot's pull request. No decision here leads to a push to the bot's branch.
import { onlyAnswers } from '../../../core/task/routes.ts';
import { REPAIR_BRIEF, REPAIR_REPLIES } from '../../../messages/bot-updates.ts';
import { REPLIES } from '../../../messages/replies.ts';
import { summariseAttempts } from '../../../stages/shared/sections.ts';
import { isSameDependency } from './bot-updates.ts';
import type { Decision, Facts, Pull, UpdateFacts } from './decision.ts';
import { type GitHubTask, kindOf, type Origin, originFrom, type Request } from './request.ts';

/** Returns null if the pull request is no bot's, or if the request only reads. It is then admitted like any other. */
export function admitOnUpdate(request: Request, pull: Pull, { update, history }: Facts): Decision | null {
  const kind = kindOf(request);
  if (!update || onlyAnswers(kind)) return null;
  if (kind === 'review') return refuseReview(pull, history);

  const earlier = history.find(({ origin }) => origin.botBranch !== null);
  const refusal = whyNoRepair(request, pull, update);
  if (request.head === null) return refusal ? { type: 'reply', text: refusal } : startRepair(request, pull, earlier);

  // CI made the request. A bot pushes at each rebase and each push is red again, so CI gets one task or one reply.
  if (earlier) return { type: 'ignore', reason: 'repaired' };
  if (request.head !== pull.head.sha || pull.state !== 'open') return { type: 'ignore', reason: 'outdated' };
  const similar = update.repairs.find(({ branch }) => isSameDependency(branch, pull.head.ref));
  const text = refusal ?? (similar && REPAIR_REPLIES.similar(similar.pull ?? similar.update));
  const key = `${request.repositoryId}:repair:${pull.number}`;
  return text ? { type: 'reply', text, key } : startRepair({ ...request, requester: null }, pull, earlier);
}

/** A new task replaces one that waits, so a review would lose a repair that only needs its approval. */
function refuseReview(pull: Pull, [latest]: readonly GitHubTask[]): Decision | null {
  const isInTheWay = latest?.state.status === 'waiting' && latest.origin.pull?.number !== pull.number;
  return isInTheWay ? { type: 'reply', text: REPAIR_REPLIES.waiting(latest.origin.number) } : null;
}

function whyNoRepair(request: Request, pull: Pull, { changesPackages, repairs }: UpdateFacts): string | null {
  if (pull.state !== 'open') return REPAIR_REPLIES.closed;
  const replacement = repairs.find(({ update }) => update === pull.number)?.pull;
  if (replacement) return REPAIR_REPLIES.replaced(replacement);
  if (kindOf(request) === 'update') return REPAIR_REPLIES.botRebases;
  if (request.base !== null && request.base !== pull.base.ref) return REPLIES.otherBase(pull.number);
  return changesPackages ? null : REPAIR_REPLIES.noPackages;
}

function startRepair(request: Request, pull: Pull, earlier: GitHubTask | undefined): Decision {
  const retried = request.intent.type === 'retry' && earlier?.state.status !== 'succeeded' ? earlier?.state : undefined;
  const origin: Origin = { ...originFrom(request), base: pull.base.ref, botBranch: pull.head.ref, isQuiet: false };
  const tried = summariseAttempts(retried?.attempts ?? []) || null;
  // The bot's description and comments quote release notes, which outsiders write. The title only names the update.
  const text = {
    body: REPAIR_BRIEF,
    discussion: '',
    fromOutsider: tried !== null && retried?.hasOutsiderText === true,
  };
  const guidance = [...(retried?.guidance ?? []), ...(request.words ? [request.words] : [])];
  return { type: 'start', task: { origin, brief: { ...request.brief, ...text, tried }, kind: 'upgrade', guidance } };
}
