// Checks and workflow runs, as GitHub's JSON.
import { app, repository, user } from './accounts.ts';
import { headCommit } from './commits.ts';
import { EPOCH, times, urls } from './parts.ts';

/** Pull requests from forks are left out, as on GitHub. */
function pullsAt(repo, sha) {
  const side = ({ ref, sha: at }) => ({ ref, sha: at, repo: { id: repo.id, name: repo.name, url: repo.api } });
  return repo.pulls
    .filter((item) => item.state === 'open' && item.head.repo === repo && item.head.sha === sha)
    .map((item) => ({
      id: item.id,
      number: item.number,
      url: `${repo.api}/pulls/${item.number}`,
      head: side(item.head),
      base: side(item.base),
    }));
}

export function checkSuite(repo, suite) {
  const runs = repo.checks.filter((run) => run.suite === suite);
  const done = runs.length > 0 && runs.every((run) => run.status === 'completed');
  const conclusion = runs.some((run) => run.conclusion === 'failure') ? 'failure' : 'success';
  const url = `${repo.api}/check-suites/${suite.id}`;
  return {
    id: suite.id,
    node_id: `CS_${suite.id}`,
    url,
    check_runs_url: `${url}/check-runs`,
    head_sha: suite.sha,
    head_branch: suite.branch,
    before: null,
    after: suite.sha,
    status: done ? 'completed' : 'queued',
    conclusion: done ? conclusion : null,
    app: app(repo.github, suite.app),
    repository: repository(repo),
    head_commit: headCommit(repo, suite.sha),
    pull_requests: pullsAt(repo, suite.sha),
    latest_check_runs_count: runs.length,
    ...times(suite),
  };
}

export function checkRun(repo, run) {
  const url = `${repo.api}/check-runs/${run.id}`;
  const { title = null, summary = null, text = null } = run.output;
  return {
    id: run.id,
    node_id: `CR_${run.id}`,
    url,
    html_url: `${repo.web}/runs/${run.id}`,
    details_url: run.details_url ?? repo.web,
    name: run.name,
    head_sha: run.sha,
    external_id: run.external_id ?? '',
    status: run.status,
    conclusion: run.conclusion,
    started_at: run.createdAt,
    completed_at: run.completedAt ?? null,
    output: { title, summary, text, annotations_count: run.annotations.length, annotations_url: `${url}/annotations` },
    check_suite: checkSuite(repo, run.suite),
    app: app(repo.github, run.suite.app),
    pull_requests: pullsAt(repo, run.sha),
  };
}

export const workflow = (repo) => ({
  id: repo.id,
  node_id: `W_${repo.id}`,
  name: 'CI',
  path: '.github/workflows/ci.yml',
  state: 'active',
  created_at: EPOCH,
  updated_at: EPOCH,
  url: `${repo.api}/actions/workflows/${repo.id}`,
  ...urls(`${repo.web}/actions`, 'html badge'),
});

export function workflowRun(repo, run) {
  const url = `${repo.api}/actions/runs/${run.id}`;
  const { suite, sha, conclusion } = run.check;
  return {
    id: run.id,
    node_id: `WR_${run.id}`,
    url,
    name: 'CI',
    display_title: 'CI',
    path: workflow(repo).path,
    workflow_id: repo.id,
    run_number: run.id,
    run_attempt: 1,
    event: pullsAt(repo, sha).length ? 'pull_request' : 'push',
    status: 'completed',
    conclusion,
    head_sha: sha,
    head_branch: suite.branch,
    check_suite_id: suite.id,
    check_suite_node_id: `CS_${suite.id}`,
    head_commit: headCommit(repo, sha),
    pull_requests: pullsAt(repo, sha),
    actor: user(repo.github, run.actor),
    triggering_actor: user(repo.github, run.actor),
    repository: repository(repo),
    head_repository: repository(repo),
    previous_attempt_url: null,
    run_started_at: run.createdAt,
    ...times(run),
    ...urls(url, 'html jobs logs check_suite cancel rerun artifacts workflow'),
  };
}

export function job(repo, { id, check, createdAt }) {
  const outcome = { status: 'completed', conclusion: check.conclusion, started_at: createdAt, completed_at: createdAt };
  return {
    id: check.id,
    node_id: `J_${check.id}`,
    run_id: id,
    run_attempt: 1,
    name: check.name,
    workflow_name: 'CI',
    head_sha: check.sha,
    head_branch: check.suite.branch,
    url: `${repo.api}/actions/jobs/${check.id}`,
    run_url: `${repo.api}/actions/runs/${id}`,
    check_run_url: `${repo.api}/check-runs/${check.id}`,
    html_url: check.details_url,
    ...outcome,
    created_at: createdAt,
    steps: [{ number: 1, name: 'Run the tests', ...outcome }],
    labels: [],
    runner_id: null,
    runner_name: null,
    runner_group_id: null,
    runner_group_name: null,
  };
}
