// Servers with no worker, on one real store and queue, and the GitHub stand-in.
import { sql } from 'kysely';
import { pino } from 'pino';
import { openAccess } from '../../../../src/app/access.ts';
import { readEnvironment } from '../../../../src/config/environment.ts';
import { GitHubApp } from '../../../../src/hosts/github/api/app.ts';
import { Queue } from '../../../../src/store/queue.ts';
import { adminTokenWith, digestOf } from '../../../../src/web/auth/admin-token.ts';
import { startWebServer } from '../../../../src/web/server.ts';
import { useStore } from '../../../store/database.ts';
import { Browser } from '../../../support/browser.ts';
import { APP } from '../../../support/github/basics.ts';
import { GitHub } from '../../../support/github/server.ts';
import { removeDir, tempDir } from '../../../support/shell.ts';
import { Site } from '../../../support/story/site.ts';

export const TOKEN = 'the-admin-token-of-these-tests';
export const SECRET = 'a-secret-of-the-operator';

const log = pino({ enabled: false });

/** `/dashboard/*` shows the viewer and the form's fields. `/dashboard/touch/:id` says whether they may change it. */
function routesOf(access) {
  const show = async ({ viewer, formField }) => ({
    status: 200,
    body: `${JSON.stringify(viewer)}\n${formField.markup}`,
  });
  const touch = async ({ params, mayChange, form }) => ({
    status: (await mayChange(params.id)) ? 200 : 404,
    body: form.get('words') ?? '',
  });
  const pages = ['/dashboard', '/dashboard/tasks/:id'].map((path) => access.page(path, show));
  return [...access.routes, ...pages, access.action('/dashboard/touch/:id', touch)];
}

export const viewerOf = ({ text }) => JSON.parse(text.split('\n')[0]);

export function useRig() {
  const held = useStore();
  const servers = [];
  const rig = {
    async serve({ token = TOKEN, ...variables } = {}) {
      const { github, store, queue } = rig;
      const environment = readEnvironment({
        GHE_HOST: `127.0.0.1:${github.port}`,
        GHE_PROTOCOL: 'http',
        GITHUB_CLIENT_ID: github.oauth.clientId,
        GITHUB_CLIENT_SECRET: github.oauth.clientSecret,
        ...variables,
      });
      const app = new GitHubApp({ id: APP.id, privateKey: github.auth.privateKey }, environment.github, log);
      const ours = { app, operator: { ceilings: environment.ceilings, modelNames: [] }, secrets: [SECRET] };
      const front = { store, queue, log, environment, adminToken: adminTokenWith(digestOf(token)), github: ours };
      const { access, dashboard } = openAccess(front);
      const server = await startWebServer({ host: '127.0.0.1', port: 0, log, routes: routesOf(access) });
      servers.push(server);
      const parts = { ...ours, store, queue, log, publicUrl: null };
      return { url: server.url, dashboard, parts, browser: () => new Browser(server.url) };
    },

    /** A repository with one writer of its own, so that no other test's is theirs. */
    createRepo(options = { empty: true }) {
      const repo = new Site(rig.github).createRepo(options);
      const writer = `writer-${repo.record.id}`;
      repo.record.people.set(writer, 'write');
      return Object.assign(repo, { writer, id: String(repo.record.id) });
    },

    /** Makes every session that much older. */
    age: (interval) =>
      sql`update sessions set checked_at = checked_at - ${interval}::text::interval,
        expires_at = expires_at - ${interval}::text::interval`.execute(rig.store.db),
  };

  beforeAll(async () => {
    rig.store = held.store;
    rig.github = await GitHub.start(tempDir('redgreen-access-'));
    rig.queue = await Queue.start(held.connection, () => {});
  });
  afterEach(async () => {
    await Promise.all(servers.splice(0).map((server) => server.close()));
    expect([...rig.github.takeMismatches(), ...rig.github.gaps.splice(0)]).toEqual([]);
  });
  afterAll(async () => {
    await Promise.all([rig.queue.stop(), rig.github.close()]);
    removeDir(rig.github.dir);
  });
  return rig;
}
