// The repository's own CI: finished workflow runs of one job each, with logs behind a redirect.
import { ACTIONS, byId, Counted, found, nextId, now, Reply, routes } from './basics.ts';
import { createCheck } from './checks.ts';
import * as checkJson from './json/checks.ts';

export function finishWorkflow(repo, actor, { sha, conclusion, log = '', name = 'test' }) {
  const id = nextId();
  const check = createCheck(repo, ACTIONS, {
    name,
    head_sha: sha,
    conclusion,
    details_url: `${repo.web}/actions/runs/${id}`,
  });
  check.details_url += `/job/${check.id}`;
  const run = { id, check, actor, createdAt: now(), log: log.replace(/^/gm, `${new Date().toISOString()} `) };
  repo.workflowRuns.push(run);
  repo.emit('check_suite', actor, { action: 'completed', check_suite: checkJson.checkSuite(repo, check.suite) });
  repo.emit('workflow_run', actor, {
    action: 'completed',
    workflow: checkJson.workflow(repo),
    workflow_run: checkJson.workflowRun(repo, run),
  });
}

const runOfJob = (repo, id) => found(repo?.workflowRuns.find((run) => run.check.id === Number(id)));
const listJobs = ({ repo, id }) => new Counted('jobs', [checkJson.job(repo, byId(repo.workflowRuns, id))]);

function listRuns({ repo, query }) {
  const runs = repo.workflowRuns
    .toReversed()
    .map((run) => checkJson.workflowRun(repo, run))
    .filter(
      (run) =>
        (query.head_sha ?? run.head_sha) === run.head_sha && (query.branch ?? run.head_branch) === run.head_branch,
    )
    .filter(
      (run) =>
        (query.event ?? run.event) === run.event &&
        Number(query.check_suite_id ?? run.check_suite_id) === run.check_suite_id,
    )
    .filter((run) => !query.status || [run.status, run.conclusion].includes(query.status));
  return new Counted('workflow_runs', runs);
}

export const actionRoutes = [
  ...routes('actions', {
    'GET /actions/workflows': ({ repo }) =>
      new Counted('workflows', repo.workflowRuns.length ? [checkJson.workflow(repo)] : []),
    'GET /actions/workflows/:id': ({ repo }) => checkJson.workflow(repo),
    'GET /actions/workflows/:id/runs': listRuns,
    'GET /actions/runs': listRuns,
    'GET /actions/runs/:id': ({ repo, id }) => checkJson.workflowRun(repo, byId(repo.workflowRuns, id)),
    'GET /actions/runs/:id/jobs': listJobs,
    'GET /actions/runs/:id/attempts/:attempt/jobs': listJobs,
    'GET /actions/jobs/:id': ({ repo, id }) => checkJson.job(repo, runOfJob(repo, id)),
    'GET /actions/jobs/:id/logs': ({ github, repo, id }) =>
      new Reply(302, undefined, { location: `${github.url}/api/logs/${repo.fullName}/${runOfJob(repo, id).check.id}` }),
  }),
  ...routes(
    'nothing',
    {
      'GET /api/logs/:owner/:name/:id': ({ repo, id }) =>
        new Reply(200, Buffer.from(runOfJob(repo, id).log), { 'content-type': 'text/plain' }),
    },
    '',
  ),
];
