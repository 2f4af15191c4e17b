// Routes about the App itself: installations, tokens and the delivery log.

import { reaches } from './auth.ts';
import { account, byId, Counted, demand, found, noContent, Reply, refusal, routes } from './basics.ts';
import * as accountJson from './json/accounts.ts';

const succeeded = ({ status }) => status < 400;

const delivery = (item) => ({
  id: item.id,
  guid: item.guid,
  delivered_at: item.at,
  redelivery: item.redelivery,
  duration: 0.1,
  event: item.event,
  action: item.payload.action ?? null,
  status: succeeded(item) ? 'OK' : `Invalid HTTP Response: ${item.status}`,
  status_code: item.status,
  installation_id: item.payload.installation?.id ?? null,
  repository_id: item.payload.repository?.id ?? null,
});

function listDeliveries({ github, query, url }) {
  const size = Math.min(Number(query.per_page) || 30, 100);
  const rest = github.hooks.log
    .toReversed()
    .filter((item) => !query.status || succeeded(item) === (query.status === 'success'))
    .filter((item) => !query.cursor || item.id <= BigInt(query.cursor));
  const next =
    rest[size] &&
    `<${url.origin}${url.pathname}?${new URLSearchParams({ ...query, cursor: rest[size].id })}>; rel="next"`;
  return new Reply(200, rest.slice(0, size).map(delivery), next ? { link: next } : {});
}

function mintToken({ github, id, body }) {
  const installation = byId(github.installations, id);
  if (installation.suspended) throw refusal(403, 'This installation has been suspended');
  const own = github.repos.filter((repo) => repo.installation === installation);
  const repos = [
    ...(body.repository_ids ?? []).map((wanted) => own.find((repo) => repo.id === Number(wanted))),
    ...(body.repositories ?? []).map((wanted) => own.find((repo) => repo.name === wanted)),
  ];
  demand(
    repos.every(Boolean),
    'There is at least one repository that does not exist or is not accessible to the parent installation.',
  );
  const token = github.auth.mint(installation, {
    repos: repos.length ? repos : undefined,
    permissions: body.permissions,
  });
  return {
    token: token.text,
    expires_at: new Date(token.expires).toISOString(),
    permissions: token.permissions,
    repository_selection: token.repos ? 'selected' : 'all',
    repositories: token.repos?.map(accountJson.repository),
  };
}

const installationOf = ({ github, login }) =>
  accountJson.installation(github, found(github.installations.find(({ owner }) => owner.login === login)));
const quota = () => ({ limit: 5000, used: 1, remaining: 4999, reset: Math.ceil(Date.now() / 1000) + 3600 });

export const appRoutes = [
  ...routes(
    'app',
    {
      'GET /app': ({ github }) => ({ ...accountJson.app(github), installations_count: github.installations.length }),
      'GET /app/installations': ({ github }) =>
        github.installations.map((item) => accountJson.installation(github, item)),
      'GET /app/installations/:id': ({ github, id }) =>
        accountJson.installation(github, byId(github.installations, id)),
      'POST /app/installations/:id/access_tokens': mintToken,
      'GET /repos/:owner/:name/installation': ({ github, repo }) =>
        accountJson.installation(github, found(repo?.installation)),
      'GET /orgs/:login/installation': installationOf,
      'GET /users/:login/installation': installationOf,
      'GET /app/hook/config': ({ github }) => ({
        url: github.hooks.target,
        content_type: 'json',
        insecure_ssl: '0',
        secret: '********',
      }),
      'GET /app/hook/deliveries': listDeliveries,
      'GET /app/hook/deliveries/:id': ({ github, id }) => {
        const item = byId(github.hooks.log, id);
        const headers = { 'X-GitHub-Delivery': item.guid, 'X-GitHub-Event': item.event };
        return {
          ...delivery(item),
          request: { headers, payload: item.payload },
          response: { headers: {}, payload: '' },
        };
      },
      'POST /app/hook/deliveries/:id/attempts': ({ github, id }) => {
        github.hooks.enqueue(byId(github.hooks.log, id), { redelivery: true });
        return new Reply(202, {});
      },
    },
    '',
  ),
  ...routes(
    'token',
    {
      'GET /installation/repositories': ({ github, token }) =>
        new Counted('repositories', github.repos.filter((repo) => reaches(token, repo)).map(accountJson.repository)),
      'DELETE /installation/token': ({ token }) => {
        token.expires = 0;
        return noContent();
      },
    },
    '',
  ),
  ...routes(
    'nothing',
    {
      'GET /meta': () => ({ verifiable_password_authentication: false, installed_version: '3.19.0' }),
      'GET /rate_limit': () => ({ rate: quota(), resources: { core: quota(), search: quota(), graphql: quota() } }),
      'GET /apps/:slug': ({ github }) => accountJson.app(github),
      'GET /users/:login': ({ github, login }) => accountJson.profile(github, account(login)),
    },
    '',
  ),
];
