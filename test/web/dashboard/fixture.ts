// The dashboard's pages over HTTP, with real authentication and a real store. Only GitHub is faked.
import pino from 'pino';
import { Lessons } from '../../../src/features/learning/lessons/queries.ts';
import { teach } from '../../../src/features/learning/lessons/teach.ts';
import { learningPages } from '../../../src/features/learning/pages.ts';
import { specialistPages } from '../../../src/features/specialists/pages.ts';
import { GitHubDashboard } from '../../../src/hosts/github/dashboard/dashboard.ts';
import { Auth } from '../../../src/web/auth/auth.ts';
import { hashAdminToken } from '../../../src/web/auth/secrets.ts';
import { dashboardRoutes } from '../../../src/web/dashboard/routes.ts';
import { startWebServer } from '../../../src/web/server.ts';
import { createTask, useStore, withState } from '../../store/database.ts';
import { unexpected } from '../../store/past.ts';
import { unescapeHtml } from '../entities.ts';

export const SECRET = 'a-secret-of-the-operator';
export const HOSTILE = `<script>alert(1)</script><img src=x onerror="alert(2)">'"`;
const TOKEN = 'the-admin-token-of-this-test';

export function usePages() {
  const held = useStore();
  const fixture = { asked: [], answer: { ok: true, message: '' } };
  const grants = new Map();
  const maintainers = {
    signIn: {
      url: ({ callbackUrl }, state) => `${callbackUrl}?state=${state}`,
      identify: async (_, login) => ({ status: 'known', login, repositoryIds: grants.get(login) }),
    },
    writable: async (login, ids) => ids.filter((id) => grants.get(login).includes(id)),
  };

  beforeAll(async () => {
    const deps = { store: held.store, log: pino({ level: 'silent' }), secrets: [SECRET], publicUrl: null };
    const auth = new Auth({ ...deps, maintainers, adminTokenHash: async () => hashAdminToken(TOKEN) });
    const dashboard = new GitHubDashboard({ ...deps, app: { webUrl: 'https://github.example' } });
    for (const action of ['retry', 'stop', 'checkReadiness']) {
      dashboard[action] = async (...args) => {
        fixture.asked.push([action, ...args.slice(0, -1)]);
        return fixture.answer;
      };
    }
    dashboard.refreshRepositories = async () => null;
    dashboard.mayChangeLessons = async () => fixture.answer;
    const features = [learningPages, specialistPages];
    const routes = [dashboardRoutes({ ...deps, auth, host: dashboard, features, transcriptDays: 30 })];
    fixture.server = await startWebServer({ host: '127.0.0.1', port: 0, log: deps.log, routes });
    fixture.store = held.store;
    fixture.operator = new PageClient(fixture.server.url);
    await fixture.operator.send('/dashboard/sign-in', { token: TOKEN });
  });
  beforeEach(() => Object.assign(fixture, { asked: [], answer: { ok: true, message: '' } }));
  afterAll(() => fixture.server?.close());

  return Object.assign(fixture, {
    async maintainerOf(...repositoryIds) {
      const [client, login] = [new PageClient(fixture.server.url), `maintainer-${grants.size}`];
      grants.set(login, repositoryIds);
      const { location } = await client.send('/dashboard/sign-in/github');
      await client.send(`${location}&code=${login}`);
      return client;
    },

    async repository(name = 'acme/widgets') {
      const id = crypto.randomUUID();
      await fixture.store.repositories.remember({ id, accountId: id, name });
      return id;
    },

    async task(repositoryId, { title = 'A task', body = '', number = 1, state = {}, events = [], ...rest } = {}) {
      const blank = await createTask(fixture.store, { repositoryId, origin: { number }, ...rest });
      const task = { ...withState(blank, state), brief: { ...blank.brief, title, body } };
      await fixture.save(task, events);
      return { ...task, path: `/dashboard/tasks/${task.id}` };
    },

    /** Saves a task as the runner does. */
    async save(task, events) {
      const { lease } = await fixture.store.tasks.claim(task.id);
      const rows = events.map((data) => ({ stage: data.stage ?? null, type: data.type, data }));
      await fixture.store.tasks.save(lease, { task, patches: [], events: rows });
    },

    /** Adds one run of a stage to the transcript. */
    note(task, stage, ...entries) {
      const rows = [{ type: 'began' }, ...entries].map((entry) => ({ stage, at: new Date(0), entry }));
      return fixture.store.transcripts.add(task.id, rows);
    },

    lesson: (repositoryId, text) =>
      teach({ store: fixture.store, repositoryId, secrets: [], warn: unexpected }, { text, by: 'ada' }),

    lessonsOf: async (repositoryId, before = null) =>
      (await new Lessons({ store: fixture.store, repositoryId, warn: unexpected }).rules(before)).map(
        ({ text }) => text,
      ),
  });
}

class PageClient {
  #cookies = new Map();

  constructor(url) {
    this.url = url;
  }

  /** Posts the fields, if there are any. `text` is what a reader would see. */
  async send(path, fields) {
    const response = await fetch(new URL(path, this.url), {
      redirect: 'manual',
      headers: { cookie: [...this.#cookies.values()].join('; ') },
      ...(fields && { method: 'POST', body: new URLSearchParams(fields) }),
    });
    for (const cookie of response.headers.getSetCookie()) this.#cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    const page = await response.text();
    const markup = page.split('</head>').at(-1);
    return { status: response.status, location: response.headers.get('location'), markup, text: textOf(markup) };
  }

  /** Posts as a form on one of the client's own pages does. */
  async press(path, fields = {}) {
    const { markup } = await this.send('/dashboard/repositories');
    const hidden = [...markup.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map((match) => match.slice(1));
    return this.send(path, { ...Object.fromEntries(hidden), ...fields });
  }

  async titles(query = '') {
    const { markup } = await this.send(`/dashboard${query}`);
    return [...markup.matchAll(/class="row-title"[^>]*>([^<]*)/g)].map(([, title]) => textOf(title));
  }
}

function textOf(markup) {
  return unescapeHtml(markup.replace(/<[^>]*>/g, ' '))
    .replace(/\s+/g, ' ')
    .trim();
}

export const passed = (stage, output) => ({ type: 'outcome', stage, outcome: { status: 'passed', output } });
export const command = (line) => ({ type: 'command', line, exitCode: 1, output: line, milliseconds: 5 });

const EVIDENCE = {
  ...{ command: 'npm test', extent: 'all', passed: 4, added: [], failingOnBase: [], cannotRunHere: [] },
  ...{ flaky: [], removed: [], rules: [], unguarded: [], mutation: null },
};

export const provenBy = (name) => ({
  status: 'proven',
  command: 'npm test -- one',
  frozen: { base: 'b'.repeat(40), level: 'test', tests: [{ id: name, name, message: name }], files: [], output: '' },
});

export const candidate = (proof, words = 'A change') => ({
  change: { tree: 'c'.repeat(40), title: words, summary: words, declaredTests: [], replies: [] },
  verdicts: {},
  evidence: { ...EVIDENCE, proof },
});
