// Check runs, check suites and commit statuses, with GitHub's limits.
import { APP, byId, Counted, demand, found, nextId, now, refusal, routes } from './basics.ts';
import * as accountJson from './json/accounts.ts';
import * as checkJson from './json/checks.ts';
import { commit } from './json/commits.ts';

const CONCLUSIONS = ['success', 'failure', 'neutral', 'cancelled', 'skipped', 'timed_out', 'action_required'];
const bytes = (text) => Buffer.byteLength(text ?? '');

function validate({ output, actions = [], status, conclusion }) {
  demand(!conclusion || CONCLUSIONS.includes(conclusion), `conclusion must be one of ${CONCLUSIONS}`);
  demand(status !== 'completed' || conclusion, 'conclusion is required when status is completed');
  demand(actions.length <= 3, 'No more than 3 actions are allowed');
  for (const { label, identifier, description } of actions) {
    demand(
      label?.length <= 20 && identifier?.length <= 20 && description?.length <= 40,
      'An action needs a label (20), an identifier (20) and a description (40)',
    );
  }
  if (!output) return;
  demand(typeof output.title === 'string' && typeof output.summary === 'string', 'output needs a title and a summary');
  demand(
    bytes(output.summary) <= 65535 && bytes(output.text) <= 65535,
    'summary and text exceed a maximum bytesize of 65535',
  );
  demand((output.annotations?.length ?? 0) <= 50, 'No more than 50 annotations are allowed in one request');
  for (const note of output.annotations ?? []) {
    demand(
      note.path && note.message && Number.isInteger(note.start_line) && note.end_line >= note.start_line,
      'An annotation needs a path, lines and a message',
    );
    demand(['notice', 'warning', 'failure'].includes(note.annotation_level), 'annotation_level is invalid');
    demand(
      (note.title ?? '').length <= 255 && bytes(note.message) <= 65536 && bytes(note.raw_details) <= 65536,
      'An annotation is too long',
    );
  }
}

function apply(repo, run, { output, head_sha: _, ...fields }) {
  const wasCompleted = run.status === 'completed';
  // A completed run stays as it ended. GitHub answers 200 all the same.
  const ending = wasCompleted && { status: run.status, conclusion: run.conclusion };
  Object.assign(run, fields, ending, { updates: run.updates + 1 });
  if (fields.conclusion) Object.assign(run, { status: 'completed', completedAt: now() });
  if (run.status !== 'completed') Object.assign(run, { conclusion: null, completedAt: null });
  if (output) run.output = { ...run.output, ...output };
  run.annotations.push(...(output?.annotations ?? [])); // They are appended, never replaced.
  const tell = (action) =>
    repo.emit('check_run', run.suite.app.bot, { action, check_run: checkJson.checkRun(repo, run) });
  if (run.updates === 1) tell('created');
  if (run.status === 'completed' && !wasCompleted) tell('completed');
  return run;
}

export function createCheck(repo, app, fields) {
  demand(fields.name, 'name is required');
  validate(fields);
  const sha = fields.head_sha;
  if (!sha || repo.git.resolve(sha) !== sha) throw refusal(422, `No commit found for SHA: ${sha}`);
  const known = repo.suites.find((suite) => suite.sha === sha && suite.app === app);
  const suite = known ?? { id: nextId(), sha, app, branch: repo.branchAt(sha), createdAt: now() };
  if (!known) repo.suites.push(suite);
  const run = {
    id: nextId(),
    sha,
    suite,
    status: 'queued',
    output: {},
    annotations: [],
    actions: [],
    updates: 0,
    createdAt: now(),
  };
  repo.checks.push(run);
  return apply(repo, run, fields);
}

export function createStatus(repo, sender, fields) {
  const [id, sha] = [nextId(), found(repo.git.resolve(fields.sha))];
  demand((fields.description ?? '').length <= 140, 'description is too long (maximum is 140 characters)');
  const shared = { id, context: 'default', description: null, target_url: null, avatar_url: null, ...fields, sha };
  const times = { created_at: now(), updated_at: now() };
  const creator = accountJson.user(repo.github, sender);
  repo.statuses.push({ ...shared, ...times, creator, node_id: `S_${id}`, url: `${repo.api}/statuses/${sha}` });
  const name = repo.branchAt(sha);
  const branches = name ? [{ name, commit: { sha, url: `${repo.api}/commits/${sha}` }, protected: false }] : [];
  repo.emit('status', sender, { ...shared, ...times, name: repo.fullName, commit: commit(repo, sha), branches });
  return repo.statuses.at(-1);
}

/** Newest first; unless asked for all, only the newest of each name, which is what GitHub shows. */
export function shownChecks(runs, query = {}) {
  const isLatest = (run) => run === runs.findLast((other) => other.name === run.name && other.suite === run.suite);
  return runs
    .filter((run) => query.filter === 'all' || isLatest(run))
    .filter((run) => (query.check_name ?? run.name) === run.name && (query.status ?? run.status) === run.status)
    .filter((run) => !query.app_id || Number(query.app_id) === run.suite.app.id)
    .reverse();
}

const at = (repo, list, ref) => {
  const sha = repo.git.resolve(ref);
  if (!sha) throw refusal(422, `No commit found for SHA: ${ref}`);
  return list.filter((item) => item.sha === sha);
};
const counted = (repo, runs, query) =>
  new Counted(
    'check_runs',
    shownChecks(runs, query).map((run) => checkJson.checkRun(repo, run)),
  );
const statusesAt = ({ repo, ref }) => at(repo, repo.statuses, ref).toReversed();

export const checkRoutes = [
  ...routes('checks', {
    'POST /check-runs': ({ repo, body }) => checkJson.checkRun(repo, createCheck(repo, APP, body)),
    'GET /check-runs/:id': ({ repo, id }) => checkJson.checkRun(repo, byId(repo.checks, id)),
    'PATCH /check-runs/:id': ({ repo, id, body }) => {
      const run = byId(repo.checks, id);
      if (run.suite.app !== APP) throw refusal(403, 'Resource not accessible by integration');
      validate({ ...body, output: body.output && { title: run.output.title, ...body.output } });
      return checkJson.checkRun(repo, apply(repo, run, body));
    },
    'GET /check-runs/:id/annotations': ({ repo, id }) =>
      byId(repo.checks, id).annotations.map((note) => ({
        start_column: null,
        end_column: null,
        title: null,
        raw_details: null,
        blob_href: repo.web,
        ...note,
      })),
    'GET /commits/*ref/check-runs': ({ repo, ref, query }) => counted(repo, at(repo, repo.checks, ref), query),
    'GET /commits/*ref/check-suites': ({ repo, ref }) =>
      new Counted(
        'check_suites',
        at(repo, repo.suites, ref).map((suite) => checkJson.checkSuite(repo, suite)),
      ),
    'GET /check-suites/:id': ({ repo, id }) => checkJson.checkSuite(repo, byId(repo.suites, id)),
    'GET /check-suites/:id/check-runs': ({ repo, id, query }) =>
      counted(
        repo,
        repo.checks.filter((run) => run.suite === byId(repo.suites, id)),
        query,
      ),
  }),
  ...routes('statuses', {
    'POST /statuses/:sha': ({ repo, sender, sha, body }) => createStatus(repo, sender, { ...body, sha }),
    'GET /commits/*ref/statuses': statusesAt,
    'GET /commits/*ref/status': ({ repo, ref }) => {
      const statuses = statusesAt({ repo, ref }).filter(
        (status, index, all) => index === all.findIndex(({ context }) => context === status.context),
      );
      const any = (...states) => statuses.some((status) => states.includes(status.state));
      const state =
        (any('failure', 'error') && 'failure') || (!statuses.length || any('pending') ? 'pending' : 'success');
      const sha = repo.git.resolve(ref);
      return {
        state,
        sha,
        statuses,
        total_count: statuses.length,
        repository: accountJson.repository(repo),
        url: `${repo.api}/commits/${sha}/status`,
        commit_url: `${repo.api}/commits/${sha}`,
      };
    },
  }),
];
