import { Hono } from 'hono';
// Servers with no worker, on one real store and queue, and the GitHub stand-in.
import { sql } from 'kysely';
import { pino } from 'pino';
import { readEnvironment } from '../../../src/config/environment.ts';
import { GitHubApp } from '../../../src/hosts/github/api/app.ts';
import { GitHubDashboard } from '../../../src/hosts/github/dashboard/dashboard.ts';
import { gitHubMaintainers } from '../../../src/hosts/github/dashboard/sign-in.ts';
import { Queue } from '../../../src/store/queue.ts';
import { Auth } from '../../../src/web/auth/auth.ts';
import { hashAdminToken } from '../../../src/web/auth/secrets.ts';
import { dashboardRoutes } from '../../../src/web/dashboard/routes.ts';
import { startWebServer } from '../../../src/web/server.ts';
import { useStore } from '../../store/database.ts';
import { APP } from '../../support/github/basics.ts';
import { GitHub } from '../../support/github/server.ts';
import { Browser } from '../../support/http-browser.ts';
import { removeDir, tempDir } from '../../support/shell.ts';
import { Site } from '../../support/story/site.ts';

export const TOKEN = 'the-admin-token-of-these-tests';
export const SECRET = 'a-secret-of-the-operator';

const log = pino({ enabled: false });

/** `/dashboard/*` shows the viewer and the form's fields. `/dashboard/touch/:id` says whether they may change it. */
function testRoutes(auth) {
  const show = auth.page(async ({ viewer, formFields }) => new Response(`${JSON.stringify(viewer)}\n${formFields}`));
  const touch = auth.action(
    async ({ params, mayChange, form }) =>
      new Response(form.get('words'), { status: (await mayChange(params.id)) ? 200 : 404 }),
  );
  return new Hono()
    .route('/', auth.routes)
    .get('/dashboard', show)
    .get('/dashboard/tasks/:id', show)
    .post('/dashboard/touch/:id', touch);
}

export const viewerOf = ({ text }) => JSON.parse(text.split('\n')[0]);

export function useServers() {
  const held = useStore();
  const servers = [];
  const fixture = {
    async serve({ token = TOKEN, ...variables } = {}) {
      const { github, store, queue } = fixture;
      const environment = readEnvironment({
        GHE_HOST: `127.0.0.1:${github.port}`,
        GHE_PROTOCOL: 'http',
        GITHUB_CLIENT_ID: github.oauth.clientId,
        GITHUB_CLIENT_SECRET: github.oauth.clientSecret,
        ...variables,
      });
      const app = new GitHubApp({ id: APP.id, privateKey: github.auth.privateKey }, environment.github, log);
      const { publicUrl, allowedOwners, oauth, ceilings } = environment;
      const operator = { ceilings, modelNames: [] };
      const deps = {
        app,
        operator,
        store,
        queue,
        log,
        publicUrl,
        allowedOwners,
        secrets: [SECRET],
        apiUrl: environment.github.apiUrl,
      };
      const auth = new Auth({
        ...deps,
        adminTokenHash: async () => hashAdminToken(token),
        maintainers: gitHubMaintainers(deps, oauth),
      });
      const dashboard = new GitHubDashboard(deps);
      // The first matching route answers, so the test pages replace the real ones.
      const routes = [testRoutes(auth), dashboardRoutes({ ...deps, auth, host: dashboard, features: [] })];
      const server = await startWebServer({ host: '127.0.0.1', port: 0, log, routes });
      servers.push(server);
      return { url: server.url, dashboard, deps, browser: () => new Browser(server.url) };
    },

    /** A repository with one writer of its own, so that no other test's is theirs. */
    createRepo(options = { empty: true }) {
      const repo = new Site(fixture.github).createRepo(options);
      const writer = `writer-${repo.record.id}`;
      repo.record.people.set(writer, 'write');
      return Object.assign(repo, { writer, id: String(repo.record.id) });
    },

    /** Makes every session that much older. */
    age: (interval) =>
      sql`update sessions set checked_at = checked_at - ${interval}::text::interval,
        expires_at = expires_at - ${interval}::text::interval`.execute(fixture.store.db),
  };

  beforeAll(async () => {
    fixture.store = held.store;
    fixture.github = await GitHub.start(tempDir('redgreen-access-'));
    fixture.queue = await Queue.start(held.connection, () => {});
  });
  afterEach(async () => {
    await Promise.all(servers.splice(0).map((server) => server.close()));
    expect([...fixture.github.takeMismatches(), ...fixture.github.gaps.splice(0)]).toEqual([]);
  });
  afterAll(async () => {
    await Promise.all([fixture.queue.stop(), fixture.github.close()]);
    removeDir(fixture.github.dir);
  });
  return fixture;
}
