import { runInNewContext } from 'node:vm';
import { z } from 'zod';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { onlyAnswers, routeOf } from '../../core/task/routes.ts';
import type { Cancellation, Wait } from '../../core/task/stop.ts';
import type { Task } from '../../core/task/task.ts';
import { REPLIES } from '../../messages/replies.ts';
import type { Links } from '../../store/links.ts';
import type { Store } from '../../store/store.ts';
import type { Repository } from './api/app.ts';
import { gone, orNull } from './api/errors.ts';
import type { Rule, Rules } from './publish/rules.ts';
import { outlivesClosing } from './threads/bot-updates.ts';
import { asGitHubTask, type Origin } from './threads/request.ts';
import { reservePullSlot } from './threads/steering.ts';

const CLOSING_PULLS = `query ($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) {
    closedByPullRequestsReferences(first: 100) { nodes { number state repository { databaseId } } }
  } }
}`;
const closingPullSchema = z.object({
  number: z.number(),
  state: z.string(),
  repository: z.object({ databaseId: z.number() }),
});
const closingPullsSchema = z.object({
  repository: z.object({
    issue: z.object({ closedByPullRequestsReferences: z.object({ nodes: z.array(closingPullSchema.nullable()) }) }),
  }),
});

const REGEX_TIMEOUT_MS = 200;
const VERBS = { starts_with: 'start with', ends_with: 'end with', contains: 'contain', regex: 'match' };

const patternSchema = z.object({
  operator: z.enum(['starts_with', 'ends_with', 'contains', 'regex']),
  pattern: z.string(),
  negate: z.boolean().default(false),
});
type Pattern = z.infer<typeof patternSchema>;

interface PreflightInput {
  readonly task: Task;
  readonly origin: Origin;
  readonly repository: Repository;
  readonly links: Links;
  readonly store: Store;
  /** Describes the rules that would reject the push. */
  brokenRules(): Promise<string[]>;
}

/** Checks that the task may go ahead. It asks GitHub, since the webhook about a change may be late or lost. */
export async function preflight(input: PreflightInput): Promise<Outcome<null>> {
  const { task, repository } = input;
  if (repository.isArchived) return gone('The repository is archived.');
  const lacking = permissionsFor(task).filter((name) => repository.permissions[name] !== 'write');
  if (lacking.length > 0) return failed({ type: 'environment', summary: REPLIES.lacksPermission(lacking) });
  if (!routeOf(task.state.kind).pushes) return passed(null);

  const cancellation = await withdrawnReason(input);
  if (cancellation) return { status: 'cancelled', cancellation };
  for (const check of [waitForCompetingPull, waitForPullSlot, waitForRuleset]) {
    const wait = await check(input);
    if (wait) return { status: 'held', wait };
  }
  return passed(null);
}

function permissionsFor({ state: { kind } }: Task): string[] {
  if (onlyAnswers(kind)) return [];
  return kind === 'review' ? ['checks'] : ['checks', 'contents', 'pull_requests'];
}

async function withdrawnReason({ task, origin, repository, store }: PreflightInput): Promise<Cancellation | null> {
  const { api, ref } = repository;
  const { data: issue } = await api.issues.get({ ...ref, issue_number: origin.number });
  const labels = issue.labels.map((label) => (typeof label === 'string' ? label : label.name)?.toLowerCase());
  const closing = { author: issue.user, closer: issue.closed_by, isMerged: Boolean(issue.pull_request?.merged_at) };
  // The task is read again, since `task` is as it was when this run began.
  if (issue.state !== 'open' && !outlivesClosing(asGitHubTask(await store.tasks.get(task.id)), closing))
    return { cause: 'closed' };
  if (issue.locked) return { cause: 'gone', reason: 'The conversation is locked.' };
  return origin.label && !labels.includes(origin.label.toLowerCase()) ? { cause: 'unlabelled' } : null;
}

async function waitForCompetingPull({ task, origin, repository, links }: PreflightInput): Promise<Wait | null> {
  if (origin.pull || origin.botBranch || origin.waived.includes('rival')) return null;
  // A fix for the usual base does not compete with one for a release branch.
  if (![null, task.settings.base ?? repository.defaultBranch, repository.defaultBranch].includes(origin.base))
    return null;
  const response = closingPullsSchema.parse(
    await repository.api.graphql(CLOSING_PULLS, { ...repository.ref, number: origin.number }),
  );
  for (const pull of response.repository.issue.closedByPullRequestsReferences.nodes) {
    const isOpenHere = pull?.state === 'OPEN' && pull.repository.databaseId === origin.repositoryId;
    if (isOpenHere && (await links.issueOfPull(pull.number)) !== origin.number)
      return { cause: 'rival', number: pull.number };
  }
  return null;
}

async function waitForPullSlot({
  task,
  origin,
  repository: { api, ref },
  links,
  store,
}: PreflightInput): Promise<Wait | null> {
  if (origin.pull || origin.waived.includes('crowded') || (await reservePullSlot(store, task))) return null;
  for (const { pull: number } of await links.openPulls()) {
    const pull = await orNull(api.pulls.get({ ...ref, pull_number: number }), 404);
    if (pull?.data.state !== 'open') await links.setPullState(number, 'closed');
  }
  return (await reservePullSlot(store, task))
    ? null
    : { cause: 'crowded', limit: task.settings.max_open_pull_requests };
}

/**
 * The API does not show whether the App may bypass a rule, so a retry overrides the rules that were reported, and only
 * those.
 */
async function waitForRuleset({ origin, brokenRules }: PreflightInput): Promise<Wait | null> {
  const broken = (await brokenRules()).filter((words) => !origin.waived.some((named) => named.includes(words)));
  return broken.length > 0 ? { cause: 'rule', rule: broken.join(' ') } : null;
}

/** What is known about a push before any work is done. */
export interface PlannedPush {
  readonly branch: string;
  readonly isNew: boolean;
  readonly isMerge: boolean;
  readonly email: string;
  /** The likely commit messages. A rule counts as broken only if it rejects them all. */
  readonly messages: readonly string[];
}

/** Describes each rule that would reject the push. */
export function brokenRules(rules: Rules, push: PlannedPush): string[] {
  return [...new Set(rules.map((rule) => describeViolation(rule, push)).filter((words) => words !== false))];
}

function describeViolation({ type, parameters, isClassic }: Rule, push: PlannedPush): string | false {
  const source = isClassic ? 'Branch protection' : 'A ruleset';
  const { branch, isNew, isMerge, email, messages } = push;
  const violation = (texts: readonly string[], say: (demand: string) => string): string | false => {
    const rule = patternSchema.safeParse(parameters).data;
    if (!rule || !texts.every((text) => matchesPattern(text.trim(), rule) === rule.negate)) return false;
    return `A ruleset says that ${say(`${rule.negate ? 'must not' : 'must'} ${VERBS[rule.operator]} \`${rule.pattern}\``)}`;
  };
  switch (type) {
    case 'creation':
      return (
        isNew &&
        `A ruleset restricts who may create \`${branch}\`. Set \`branch_prefix\` to a name that it leaves free.`
      );
    case 'update':
    case 'pull_request':
      return !isNew && `${source} restricts who may push to \`${branch}\`.`;
    case 'required_linear_history':
      return isMerge && `${source} allows no merge commit on \`${branch}\`.`;
    case 'branch_name_pattern':
      return (
        isNew &&
        violation(
          [branch],
          (demand) => `a branch's name ${demand}, so \`${branch}\` is refused. Set \`branch_prefix\`.`,
        )
      );
    case 'commit_message_pattern':
      return violation(messages, (demand) => `a commit's message ${demand}. Set \`commit_template\` so that it does.`);
    case 'commit_author_email_pattern':
      return violation([email], (demand) => `an author's address ${demand}, and the App's is \`${email}\`.`);
    default:
      return false;
  }
}

/** Returns null if the pattern cannot be evaluated here. GitHub then decides at the push. */
function matchesPattern(text: string, { operator, pattern, negate }: Pattern): boolean | null {
  switch (operator) {
    case 'starts_with':
      return text.startsWith(pattern);
    case 'ends_with':
      return text.endsWith(pattern);
    case 'contains':
      return text.includes(pattern);
    case 'regex':
      try {
        // It is unknown whether `^` and `$` match at every line, so the reading that allows the commit is used.
        const scope = { pattern, text, flags: negate ? 'u' : 'mu' };
        // GitHub's regex engine never backtracks but JavaScript's does, so the match has a time limit.
        return Boolean(runInNewContext('new RegExp(pattern, flags).test(text)', scope, { timeout: REGEX_TIMEOUT_MS }));
      } catch {
        return null;
      }
  }
}
