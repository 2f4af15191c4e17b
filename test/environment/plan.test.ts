import fc from 'fast-check';
import { stringify } from 'yaml';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { readCiFacts } from '../../src/environment/ci/read.ts';
import { planEnvironment } from '../../src/environment/plan.ts';
import { type Files, manifest, treeOf } from '../languages/repository.ts';

const CI = '.github/workflows/ci.yml';
const expression = (text: string) => `\${{ ${text} }}`;
const workflow = (jobs: object, more: object = {}) => ({ [CI]: stringify({ on: 'pull_request', jobs, ...more }) });
const running = (...lines: string[]) => ({ steps: lines.map((run) => ({ run })) });
const setUp = (runtime: string, version: string) => ({
  uses: `actions/setup-${runtime}@v4`,
  with: { [`${runtime}-version`]: version },
});
const factsOf = (files: Files) => readCiFacts(treeOf(files));
const versionsOf = async (files: Files) =>
  (await factsOf(files)).requirements.map(({ runtime, version }) => `${runtime} ${version}`);
const planOf = (files: Files, settings: object = {}) => planEnvironment(treeOf(files), settingsSchema.parse(settings));

describe('versions', () => {
  test('come from the Linux test jobs of a matrix, without the experimental ones', async () => {
    const text = `\uFEFFon: [push]
jobs:
  lint:
    steps: [{ uses: actions/setup-python@v5, with: { python-version: 3.7 } }, { run: tox -e lint }]
  test:
    runs-on: ${expression('matrix.os')}
    continue-on-error: ${expression('matrix.may-fail')}
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        python: [3.8, 3.9, 3.10, pypy3.9, 3.14-dev]
        exclude: [{ os: ubuntu-latest, python: 3.8 }]
        include: [{ os: ubuntu-latest, python: 3.12 }, { os: ubuntu-latest, python: 3.13, may-fail: true }]
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: ${expression('matrix.python')}
      - run: uv run --group dev pytest`;
    expect(await versionsOf({ [CI]: text.replaceAll('\n', '\r\n') })).toEqual([
      'python 3.9',
      'python 3.10',
      'python 3.12',
    ]);
  });

  test('are followed through a called workflow, a local action and a version file', async () => {
    const steps = [{ uses: './.github/setup', with: { node: expression('inputs.node') } }, { run: 'npm test' }];
    const go = { uses: 'actions/setup-go@v5', with: { 'go-version-file': 'ci/.go-version' } };
    const files = {
      ...workflow({ call: { uses: './.github/workflows/called.yml', with: { node: 18 } } }),
      '.github/workflows/called.yml': stringify({ on: 'workflow_call', jobs: { run: { steps } } }),
      '.github/setup/action.yml': stringify({
        runs: { steps: [setUp('node', expression('inputs.node')), go, { uses: 'dtolnay/rust-toolchain@1.70' }] },
      }),
      'ci/.go-version': '1.21\n',
    };
    expect(await versionsOf(files)).toEqual(['node 18', 'go 1.21', 'rust 1.70']);
  });

  test("of Copilot's set-up and the dev container count only where no test job names one", async () => {
    const files = {
      ...workflow({ test: { container: 'node:20-alpine', ...running('yarn test') } }),
      '.github/workflows/copilot-setup-steps.yml': stringify({
        jobs: { 'copilot-setup-steps': { steps: [setUp('node', '22'), setUp('go', '1.22')] } },
      }),
      '.devcontainer/devcontainer.json': `{ // A comment.
        "build": { "dockerfile": "Dockerfile", "args": { "VARIANT": "1-3.11-bookworm" } },
        "features": { "example/features/go:1": "1.19", "example/features/java:1": { "version": "17" } }, }`,
      '.devcontainer/Dockerfile': 'ARG VARIANT=3.8\nFROM example/devcontainers/python:$VARIANT',
    };
    expect(await versionsOf(files)).toEqual(['node 20', 'go 1.22', 'java 17', 'python 3.11']);
  });

  test('and servers of an old commit come from Travis', async () => {
    const files = {
      '.travis.yml': `go: [1.10, 1.11, tip]
jdk: oraclejdk8
matrix: { allow_failures: [{ go: 1.11 }] }
services: redis-server
addons: { postgresql: 9.6, apt: { packages: [x] } }`,
    };
    expect(await versionsOf(files)).toEqual(['go 1.10', 'java 8']);
    expect((await factsOf(files)).containers.map(({ image }) => image)).toEqual(['postgres:9.6', 'redis']);
  });
});

test('variables are those with known values that redirect nothing, and agent.yml wins', async () => {
  const env = {
    TOKEN: expression('secrets.TOKEN'),
    COPY: `a${expression('env.HIDDEN')}`,
    DB_PORT: expression('job.services.db.ports[5432]'),
    TZ: 'UTC',
    ...Object.fromEntries(['PATH', 'https_proxy', 'PIP_INDEX_URL', 'LD_PRELOAD', 'RUSTFLAGS'].map((it) => [it, 'x'])),
  };
  const steps = [{ run: 'echo "MODE=test" >> $GITHUB_ENV' }, { run: 'export A=1\nB=2 npm test', env }];
  const e2e = { env: { BROWSER: 'firefox' }, ...running('npm test') };
  const files = workflow({ e2e, unit: { env: { HIDDEN: expression('secrets.X') }, steps } });
  const plan = await planOf(files, { env: { TZ: 'CET' } });
  expect(plan.settings.env).toEqual({ MODE: 'test', DB_PORT: '5432', TZ: 'CET', A: '1', B: '2' });
  expect(plan.sources).toContainEqual({ key: 'env', value: 'MODE, DB_PORT, A, B', file: CI });
});

test('containers come from services, actions, `docker run` and compose files', async () => {
  const services = { db: { image: 'postgres:16', env: { POSTGRES_DB: 'app' }, ports: ['5433:5432/tcp'] } };
  const steps = [
    { uses: 'supercharge/mongodb-github-action@1', with: { 'mongodb-version': '6.0', 'mongodb-replica-set': 'rs' } },
    { run: `docker run -d --name cache -p 6380:6379 redis:${expression('vars.REDIS')}\nnpm test` },
  ];
  const { containers } = await factsOf({
    ...workflow({ test: { services, steps } }),
    'compose.yaml': `services:
  sql: { image: "mysql:\${TAG:-8}", environment: [MYSQL_USER=$NAME, MYSQL_PASSWORD=$UNSET], ports: [3306] }`,
    '.env.example': 'NAME=shop',
  });
  expect(containers).toMatchObject([
    { name: 'db', image: 'postgres:16', env: { POSTGRES_DB: 'app' }, ports: [{ host: 5433, container: 5432 }] },
    { image: 'mongo:6.0', command: '--replSet rs' },
    { name: 'cache', image: 'redis', ports: [{ host: 6380, container: 6379 }] },
    { file: 'compose.yaml', image: 'mysql:8', ports: [{ host: 3306, container: 3306 }] },
  ]);
  expect(containers[3]?.env).toEqual({ MYSQL_USER: 'shop' });
});

describe('commands', () => {
  const before = [
    'sudo apt-get install x',
    'npm ci',
    'cp .env.example .env',
    'cp .env.example a.test.js',
    'npm run build',
  ];
  const repository = (scripts: object) => ({
    ...manifest({ scripts }),
    ...workflow({ test: running(...before, 'npm run test:unit', 'npm publish') }),
    '.env.example': '',
    'a.test.js': '',
  });

  test("CI's test command and its build are taken where detection gives only an exit code", async () => {
    const { settings } = await planOf(repository({ test: './all.sh', 'test:unit': 'mocha' }));
    expect(settings).toMatchObject({
      setup: null,
      before_test: '( cp .env.example .env || true ) && ( npm run build || true )',
      test: 'npm run test:unit',
    });
  });

  test('a detected command stays, and a command in agent.yml gets no additions', async () => {
    const files = repository({ test: 'jest', 'test:unit': 'mocha' });
    expect((await planOf(files)).settings).toMatchObject({
      before_test: '( cp .env.example .env || true )',
      test: null,
    });
    expect((await planOf(files, { test: 'make' })).settings).toMatchObject({ before_test: null, test: 'make' });
  });
});

test("Django's static files are collected where its settings keep a manifest of them", async () => {
  const project = (line: string) => ({ 'manage.py': '', 'shop/settings.py': `${line}ManifestStaticFilesStorage'` });
  expect((await planOf(project("STORAGE = '"))).settings.before_test).toContain('manage.py collectstatic');
  expect((await planOf(project("# STORAGE = '"))).settings.before_test).toBeNull();
});

test('the other checks of a pull request are listed for the coder', async () => {
  const jobs = {
    lint: running('npm ci', 'npm run lint', 'npm test'),
    dist: running('npm run build', 'git diff --exit-code'),
    log: { steps: [{ uses: 'someone/changelog-enforcer@v3' }] },
  };
  expect((await planOf(workflow(jobs))).checks).toEqual([
    `npm run lint (${CI})`,
    `No committed file may differ after: npm run build (${CI})`,
    `The action someone/changelog-enforcer (${CI})`,
  ]);
});

describe('bad input', () => {
  test.each([
    ['malformed', 'jobs: [}'],
    ['circular', 'jobs: &a { b: *a }'],
    ['too large', '#'.repeat(200_000)],
  ])('a workflow that is %s gets a warning with its path', async (_, text) => {
    expect((await planOf({ [CI]: text })).warnings).toEqual([expect.stringMatching(/^\S+ci\.yml .* not read/)]);
  });

  test.each(['\r\n', '\r'])('a workflow is read whose lines end in %j', async (ending) => {
    const text = workflow({ test: { steps: [setUp('node', '18'), { run: 'npm test' }] } })[CI];
    expect(await versionsOf({ [CI]: text.replaceAll('\n', ending) })).toEqual(['node 18']);
  });

  test('a workflow that calls itself in a huge matrix ends', async () => {
    const matrix = Object.fromEntries([...'abcdefghij'].map((axis) => [axis, [1, 2, 3, 4, 5]]));
    expect(await versionsOf(workflow({ again: { strategy: { matrix }, uses: `./${CI}` } }))).toEqual([]);
  });

  test('no shape of a job throws, or lets an expression into a variable', async () => {
    const key = fc.constantFrom(
      'env',
      'services',
      'strategy',
      'matrix',
      'include',
      'image',
      'ports',
      'if',
      'with',
      'A',
    );
    const values = [fc.constantFrom(expression('matrix.A'), expression('(('), 'postgres', null, 1, true)];
    const part = fc.dictionary(key, fc.anything({ key, values, maxDepth: 3 }));
    const property = fc.asyncProperty(part, part, async (job, step) => {
      const { env } = await factsOf({
        [CI]: JSON.stringify({ jobs: { test: { ...job, steps: [{ ...step, run: 'jest' }] } } }),
      });
      expect(JSON.stringify(env)).not.toContain('${{');
    });
    await fc.assert(property, { seed: 19, numRuns: 20 });
  });
});

describe('services', () => {
  const pgProject = manifest({ scripts: { test: 'mocha' }, dependencies: { pg: '8' } });
  const compose = { 'compose.yaml': 'services: { db: { image: "postgres:13" }, cache: { image: redis } }' };

  test("are CI's containers, with their accounts, versions and migrations, reached on the loopback address", async () => {
    const db = { image: 'postgres:15-alpine', env: { POSTGRES_USER: 'app', POSTGRES_PASSWORD: "it's" } };
    const job = {
      container: 'node:20',
      services: { db, search: { image: 'elasticsearch:8' } },
      env: { DATABASE_URL: 'postgres://app@db/shop' },
      ...running('createdb -h db other', 'npm run migrate', 'npm test'),
    };
    const { settings, requirements, warnings } = await planOf({ ...pgProject, ...workflow({ test: job }) });
    expect(settings.services).toMatchObject([
      {
        use: 'postgres',
        port: 5432,
        user: 'app',
        password: "it's",
        databases: ['shop', 'other', 'app'],
        init: '( npm run migrate || true )',
      },
    ]);
    expect(settings.env).toEqual({ DATABASE_URL: 'postgres://app@127.0.0.1/shop' });
    expect(requirements).toContainEqual({ runtime: 'postgres', kind: 'tested', version: '15', file: CI });
    expect(warnings).toEqual([expect.stringContaining('elasticsearch:8, which Redgreen cannot provide')]);
  });

  test('without CI, are those of a compose file whose client is a dependency', async () => {
    const example = '\uFEFFDB_HOST=db\r\nDB_USER=shop\r\nDB_NAME=shop_test\r\nAPI_KEY=change-me\r\n';
    const { settings } = await planOf({ ...pgProject, ...compose, '.env.example': example });
    expect(settings.services).toMatchObject([{ use: 'postgres', user: 'shop', databases: ['shop_test'] }]);
    expect(settings.env).toEqual({ DB_HOST: '127.0.0.1', DB_USER: 'shop', DB_NAME: 'shop_test' });
  });

  test.each([
    ['CI runs the tests without them', { ...compose, ...workflow({ test: running('npm test') }) }, {}],
    ['the address is not local', { '.env.test': 'DATABASE_URL=postgres://db.example.com/shop' }, {}],
    ['agent.yml gives a command', compose, { test: 'mocha unit' }],
    ['agent.yml lists none', compose, { services: [] }],
  ])('are not started when %s', async (_, files, settings) => {
    expect((await planOf({ ...pgProject, ...files }, settings)).settings.services ?? []).toEqual([]);
  });
});

describe('projects', () => {
  const api = { 'api/go.mod': 'module api', 'api/a_test.go': '' };
  const web = { 'web/package.json': '{"scripts":{"test":"jest"}}', 'web/a.test.js': '' };
  const pathsOf = async (files: Files) => (await planOf(files)).settings.projects.map(({ path }) => path);

  test('are the subfolders with a manifest and tests, but for examples', async () => {
    expect(await pathsOf({ ...api, ...web, 'examples/go.mod': 'module x', 'examples/a_test.go': '' })).toEqual([
      'api',
      'web',
    ]);
  });

  test('include the folder of a manage.py only if it lists its own dependencies', async () => {
    const site = { 'pyproject.toml': '', 'site/manage.py': '', 'site/shop/tests.py': '' };
    expect(await pathsOf(site)).toEqual([]);
    expect(await pathsOf({ ...site, 'site/requirements/dev.txt': 'django' })).toEqual(['site']);
  });

  test('are not looked for where the root has tests of its own', async () => {
    expect(await pathsOf({ ...web, 'go.mod': 'module root', 'a_test.go': '' })).toEqual([]);
  });
});
