// The real channel and real servers, on a PATH and in an image that have none of them.
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { useFolders } from '../sandbox/fixtures.ts';
import { git, writeFiles } from '../support/shell.ts';

const REDGREEN = path.join(import.meta.dirname, '../../bin/redgreen.js');
const FILES = {
  '.nvmrc': 'v18\r\n',
  'package.json': '{"scripts": {"test": "node --test"}}',
  '.github/workflows/ci.yml': `on: pull_request
jobs:
  test:
    services:
      db: { image: 'postgres:16', env: { POSTGRES_USER: shop, POSTGRES_DB: orders }, ports: ['5433:5432'] }
      cache: { image: 'redis:7', ports: ['6379:6379'] }
    env: { DATABASE_URL: 'postgres://shop@localhost:5433/orders' }
    steps: [{ run: npm test }]`,
  'test/environment.test.js': `const [test, assert] = [require('node:test'), require('node:assert')];
const output = (line) => require('node:child_process').execSync(line).toString().trim();
test('Node', () => assert.match(process.version, /^v18\\./));
test('PostgreSQL', () => assert.equal(output('psql -Atc "select user || current_database()" $DATABASE_URL'), 'shoporders'));
test('Redis', () => assert.equal(output('redis-cli incr runs'), '1'));`,
};

const newFolder = useFolders();
// Both sandboxes use one cache, so nothing is downloaded twice.
const data = newFolder();
const CONTAINERS = {
  AGENT_CONTAINER_SOCKET: process.env.TEST_CONTAINER_SOCKET,
  AGENT_IMAGES: 'localhost/redgreen-test:first',
};

test.each([
  ['bubblewrap', {}],
  ['container', CONTAINERS],
])(
  'doctor fetches the pinned Node and the servers of the workflow, and the tests reach them: %s',
  async (kind, more) => {
    const [repo, bin] = [newFolder(), newFolder()];
    writeFiles(repo, FILES);
    for (const args of ['init --quiet', 'add .', 'commit --quiet -m Start']) git(repo, args.split(' '));
    for (const program of [process.execPath, await which('git'), await which('bwrap')])
      fs.symlinkSync(program, path.join(bin, path.basename(program)));

    const env = {
      PATH: bin,
      AGENT_DATA_DIR: data,
      XDG_CONFIG_HOME: data,
      AGENT_MODEL: undefined,
      AGENT_SANDBOX: kind,
      ...more,
    };
    const { stdout } = await execa('node', [REDGREEN, 'doctor', '--repo', repo, '--json'], { env, reject: false });

    const { checks, repository } = JSON.parse(stdout);
    expect(checks).toContainEqual(expect.objectContaining({ subject: 'Sandbox', finding: `${kind} works.` }));
    expect(checks.filter(({ subject }) => subject === 'Runtime').map(({ finding }) => finding)).toEqual([
      expect.stringMatching(/^Node 18\.\S+ \(from conda-forge\); `\.nvmrc`/),
      expect.stringMatching(/^PostgreSQL 16\.\S+ \(from conda-forge\); `\.github\/workflows\/ci\.yml`/),
      expect.stringMatching(/^Redis 7\.\S+ \(from conda-forge\)/),
    ]);
    expect(repository.tests).toEqual({ passed: 3, failed: 0, skipped: 0 });
  },
  400_000,
);
