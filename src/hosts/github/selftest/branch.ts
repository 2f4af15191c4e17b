// The checks of the repository's settings, its rules and pushes to a new branch.
import { z } from 'zod';
import { resolveSettings } from '../../../config/agent-file.ts';
import type { Commit } from '../../../core/task/change.ts';
import { gateSchema } from '../../../core/task/routes.ts';
import { commitMessage } from '../../../messages/commit-message.ts';
import { describeSettingsError } from '../../../messages/replies.ts';
import { readAgentFiles } from '../agent-files.ts';
import { withRetry } from '../api/client.ts';
import { apiErrorOf } from '../api/errors.ts';
import { checkRulesets } from '../commands/doctor.ts';
import { CHECK_PREFIX } from '../publish/check-runs.ts';
import { issueBranch, push } from '../publish/push.ts';
import { mustSign, rulesFor, UNREADABLE } from '../publish/rules.ts';
import { ENABLE_SIGNING } from '../publish/signing.ts';
import { ok, problem, REPORT_IT, type Result, skipped, waitFor, warning, within } from './checklist.ts';
import type { Configured, Installed, Pushed, WithIssue } from './context.ts';

export const FILE = 'redgreen-selftest.txt';

const requiredChecksSchema = z.object({
  required_status_checks: z.array(z.object({ context: z.string(), integration_id: z.number().nullish() })),
});

export async function checkSettings(context: Installed): Promise<Result<Configured>> {
  const { app, repository, environment, modelNames } = context;
  const files = await readAgentFiles(app, repository);
  const result = resolveSettings(files, { ceilings: environment.ceilings, modelNames });
  if (!result.ok) return problem(result.errors.map(describeSettingsError).join(' '), 'Correct the file.');
  const { settings } = result;
  const next = { ...context, settings, base: settings.base ?? repository.defaultBranch };
  if (!settings.enabled) return { ...warning('Redgreen is turned off here.', 'Remove `enabled: false`.'), next };
  const names = files.map(({ name }) => name).join(' and ');
  return ok(names ? `Read ${names}.` : 'There is no agent.yml, so the defaults hold.', next);
}

/** Gives the base's commit as `head`. Nothing is written to a repository that has none. */
export async function checkFetch(context: Configured): Promise<Result<Configured & { head: string }>> {
  const head = await tipOf(context, context.base);
  if (head) return ok(`git fetched \`${context.base}\`.`, { ...context, head });
  return problem(`There is no commit on \`${context.base}\`.`, 'Push one, such as a README, or correct `base`.');
}

async function tipOf({ repository, mirror }: Installed, branch: string): Promise<string | undefined> {
  const [remote, ref] = [await repository.remote('read'), `refs/heads/${branch}`];
  return (await withRetry(() => mirror.fetch(remote, [ref]))).get(ref);
}

export async function checkRules({ app, repository, settings, base }: Configured): Promise<Result> {
  const { status, finding, cure } = await checkRulesets(app, repository, settings, base);
  // `doctor` can only warn that this server may not sign. Here a later check tries it.
  return cure === ENABLE_SIGNING ? ok('Commits must be signed.') : { status, finding, cure };
}

/** Only reads the rules, since a merge would change the base. */
export async function checkMergeRules({ app, repository, base }: Configured): Promise<Result> {
  const rules = await rulesFor(repository, base);
  const names = gateSchema.options.map((gate) => CHECK_PREFIX + gate);
  const required = rules
    .flatMap(({ parameters }) => requiredChecksSchema.safeParse(parameters).data?.required_status_checks ?? [])
    .filter(({ context }) => context.startsWith(CHECK_PREFIX));
  const unmet = required.find(({ context, integration_id: id }) => !names.includes(context) || (id && id !== app.id));
  if (unmet) {
    const finding = `A ruleset requires a check \`${unmet.context}\` that this App does not make.`;
    return warning(finding, `Require only ${names.join(', ')}, with this App as their source.`);
  }
  if (rules.some(({ type, isClassic }) => type === UNREADABLE && !isClassic))
    return skipped(`GitHub does not show the App the rulesets for \`${base}\`.`);
  if (rules.some(({ type }) => type === 'merge_queue'))
    return skipped(`\`${base}\` has a merge queue, which cannot be tried without merging.`);
  return ok(`No ruleset for \`${base}\` has a merge queue, or misnames a check of Redgreen's.`);
}

export async function checkPush(context: WithIssue & { head: string }): Promise<Result<Pushed>> {
  const { repository, mirror, issue, cleanUp } = context;
  const remote = await repository.remote('read');
  const existing = await withRetry(() => mirror.branches(remote));
  const { free: branch } = issueBranch(taskOf(context), { number: issue, pull: null }, existing);
  cleanUp.add({ name: `the branch \`${branch}\``, remove: () => deleteBranch(context, branch) });
  return pushCommit({ ...context, branch }, { isNew: true, mustSign: await rulesAskToSign(context, branch) });
}

/** A review and a failed CI job are answered with a further commit, which rules can refuse on its own. */
export async function checkSecondPush(context: Pushed): Promise<Result<Pushed>> {
  return pushCommit(context, { isNew: false, mustSign: await rulesAskToSign(context, context.branch) });
}

/** Signing is tried even where no rule asks for it, since another repository's may. */
export async function checkSigning(context: Pushed): Promise<Result<Pushed>> {
  const result = await pushCommit(context, { isNew: false, mustSign: true });
  if (result.next || (await rulesAskToSign(context, context.branch))) return result;
  return { ...result, status: 'warning', cure: 'This matters only in a repository that requires signed commits.' };
}

async function rulesAskToSign({ repository, base }: Configured, branch: string): Promise<boolean | null> {
  return mustSign([...(await rulesFor(repository, branch)), ...(await rulesFor(repository, base))]);
}

function taskOf({ repository, settings }: Configured): Parameters<typeof issueBranch>[0] {
  return { id: 'selftest', repositoryId: repository.key, settings, state: { lostRaces: 0, rebases: 0, pauses: 0 } };
}

async function pushCommit(context: Pushed, how: { isNew: boolean; mustSign: boolean | null }): Promise<Result<Pushed>> {
  const { publisher, mirror, settings, issue, branch } = context;
  const commit = await commitOn(context);
  const outcome = await push(publisher, mirror, {
    task: taskOf(context),
    origin: { number: issue, pull: how.isNew ? null : { branch } },
    commit,
    mustSign: async () => how.mustSign,
  });
  if (outcome.status === 'errored') return problem(outcome.reason, REPORT_IT);
  if (outcome.status === 'failed') {
    const { summary, detail } = outcome.failure;
    const cure = `Let the App bypass the rule, or exempt \`${settings.branch_prefix}*\` from it.`;
    // Only a refusal has a detail. The summary of a failure to sign includes its remedy.
    return detail ? problem(summary, cure, detail) : { status: 'problem', finding: summary };
  }
  const head = outcome.status === 'passed' && outcome.output?.head;
  if (!head) return problem(`\`${branch}\` was not where the push expected it.`, REPORT_IT);
  const isShown = await waitFor(context, async () => (await tipOf(context, branch)) === head);
  if (!isShown) return problem(`\`${branch}\` did not show the commit ${within(context)}.`, REPORT_IT);
  const means = head === commit.sha ? 'git' : 'a commit that GitHub signed and verified';
  return ok(`${how.isNew ? 'Created' : 'Advanced'} \`${branch}\` with ${means}.`, { ...context, head });
}

/** Its author and message are those that a task would use, so that the same rules apply. */
async function commitOn({ app, repository, mirror, settings, issue, head }: Pushed): Promise<Commit> {
  const { login: name, email } = await app.identity(repository);
  const author = { name, email };
  const blob = await mirror.trees.store(Buffer.from(`Written by redgreen selftest on top of ${head}.\n`));
  const state = { kind: null, parentKind: null, candidate: null };
  const task = { settings, brief: { title: 'Try a push' }, state };
  const fields = {
    tree: await mirror.trees.graft(head, [{ path: FILE, after: { mode: '100644', blob } }]),
    parents: [head],
    message: commitMessage({ task, issue, author, paths: [FILE] }),
    author,
    time: Math.floor(Date.now() / 1000),
  };
  return { ...fields, sha: await mirror.history.commit(fields) };
}

async function deleteBranch({ repository: { api, ref } }: Installed, branch: string): Promise<boolean> {
  try {
    await api.git.deleteRef({ ...ref, ref: `heads/${branch}` });
    return true;
  } catch (error) {
    // A rule against deleting gives the same status as a branch that is not there.
    if (/does not exist/i.test(apiErrorOf(error)?.message ?? '')) return false;
    throw error;
  }
}
