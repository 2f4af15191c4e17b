import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { resolveSettings } from '../../src/config/agent-file.ts';
import { readEnvironment } from '../../src/config/environment.ts';
import { loadManifest } from '../../src/config/manifest.ts';
import { settingsSchema } from '../../src/core/task/settings.ts';

function resolve(texts: string[], env = {}, modelNames = ['small', 'large']) {
  const files = texts.map((text, index) => ({ name: `file${index}`, text }));
  return resolveSettings(files, { ceilings: readEnvironment(env).ceilings, modelNames });
}

test('with no file, the default ceilings leave the default settings whole', () => {
  expect(resolve([])).toEqual({ ok: true, settings: settingsSchema.parse({}) });
});

test("a repository's file is merged over its owner's", () => {
  const owner = 'proof: required\ntest: make\nlimits: { usd: 2, files: 9 }\nscope: [a]\nprotected_paths: [x, y]';
  const repository = 'test: null\nlimits: { usd: 3 }\nscope: [b]\nprotected_paths: [y, z]\nmodels: { code: large }';
  expect(resolve([owner, repository])).toMatchObject({
    settings: {
      proof: 'required',
      test: null,
      limits: { usd: 3, files: 9 },
      scope: ['b'],
      protected_paths: ['x', 'y', 'z'],
      models: { code: 'large' },
    },
  });
});

test("limits stop at the operator's ceilings, be they given, defaults or null", () => {
  const env = { AGENT_MAX_USD: '10', AGENT_MAX_ATTEMPTS: '2', AGENT_MAX_MONTHLY_USD: '100' };
  expect(resolve(['limits: { usd: 500, minutes: 1, monthly_usd: null, monthly_tokens: 7 }'], env)).toMatchObject({
    settings: {
      limits: { usd: 10, minutes: 1, attempts: 2, monthly_usd: 100, monthly_tokens: 7, monthly_minutes: null },
    },
  });
});

test('each error names its file, even if a later file overrides the key', () => {
  expect(resolve(['proof: always', 'proof: required\nmodels:\n  reviwer: small\n  code: huge'])).toEqual({
    ok: false,
    errors: [
      { file: 'file0', key: 'proof', line: 1, message: 'must be `preferred` or `required`' },
      { file: 'file1', key: 'models.reviwer', line: 3, message: 'unknown key; the nearest valid one is `reviewer`' },
      { file: 'file1', key: 'models.code', line: 4, message: 'must be `small` or `large`' },
    ],
  });
});

test('no model can be chosen when the operator has named none', () => {
  expect(resolve(['models: { code: large }'], {}, [])).toMatchObject({
    errors: [{ key: 'models.code', message: expect.stringContaining('named no models') }],
  });
});

test('protected paths that add up to more than a task can store are refused', () => {
  const list = (prefix: string) => `protected_paths: [${Array.from({ length: 150 }, (_, n) => prefix + n)}]`;
  expect(resolve([list('a'), list('b')])).toMatchObject({
    errors: [{ file: 'file0 with file1', key: 'protected_paths' }],
  });
});

test('a branch prefix is accepted exactly when git accepts it', () => {
  const pieces = fc.constantFrom('a', 'bot', 'é', '/', '/', '.', '-', '.lock', '@', '{', '~', 'a b', '*', '\\');
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1, maxLength: 4 }), (prefix) => {
      const git = spawnSync('git', ['check-ref-format', '--branch', `${prefix}issue-1`]);
      expect(resolve([`branch_prefix: ${JSON.stringify(prefix)}`]).ok).toBe(git.status === 0);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['label: “agent:fix”', '', 'curly quotes'],
  ['protected_paths:\n  - “db/migrations/”', '', 'curly quotes'],
  ['protected_paths: ["‘db’"]', 'protected_paths[0]', 'curly quotes'],
  ['test: pytest -k “not slow”', 'test', 'curly quotes'],
  ['label: agent:fix\u200B', 'label', 'U+200B'],
  ['protected_paths: [db\\migrations]', 'protected_paths[0]', 'backslash'],
  ['protected_paths:\n  - db/, infra/', 'protected_paths[0]', 'entry of its own'],
  ['protected_paths:\n  - db/ infra/', 'protected_paths[0]', 'entry of its own'],
  ['protected_paths: ["*.{sql, db}"]', 'protected_paths[0]', 'space'],
  ['protected_paths: ["a/{b"]', 'protected_paths[0]', 'brace'],
  ['protected_paths: ["!db"]', 'protected_paths[0]', 'exclude'],
  ['protected_paths: [^db/.*]', 'protected_paths[0]', 'regular expression'],
  ['scope: [$HOME/src]', 'scope[0]', 'root of the repository'],
  ['scope: [~/src]', 'scope[0]', 'root of the repository'],
  ['scope: [../src]', 'scope[0]', 'root of the repository'],
  ['scope: ["*a*a*a*a*a*a*b"]', 'scope[0]', 'wildcards'],
  ['projects: [{ path: apps\\web }]', 'projects[0].path', 'backslash'],
  ['test_report: $HOME/junit.xml', 'test_report', 'root of the repository'],
  ['base: release 1', 'base', 'git branch'],
  ['allowed_users:\n  - ann, bob', 'allowed_users[0]', 'one GitHub account'],
  ['commit_template: "{titel}"', 'commit_template', '`{title}`'],
  [Buffer.from('\nscope: [café]', 'latin1').toString(), '', 'save it as UTF-8'],
])('%j is surely a mistake, and is refused', (text, key, words) => {
  expect(resolve([text]).errors?.[0]).toMatchObject({ key, message: expect.stringContaining(words) });
});

test('unusual but valid values are accepted', () => {
  const settings = {
    label: '👩‍💻 bot’s turn',
    test: 'grep "“a”" it’s.txt',
    commit_template: '“{title}”\n\n{summary}',
    allowed_users: ['@Ann', 'bob_corp'],
    scope: [
      '.',
      '/My Docs/',
      'app/\\[id\\]/**',
      'routes/$id.tsx',
      '**/a/**/*.test.*',
      '{*.a,*.b,*.c,*.d,*.e}',
      '@(a|b)/',
    ],
  };
  expect(resolve([JSON.stringify(settings)])).toMatchObject({ ok: true, settings });
});

test('what a task has stored still loads, though a file may no longer say it', () => {
  const stored = { label: '“agent:fix”', protected_paths: ['db\\a, b'] };
  expect(settingsSchema.parse(stored)).toMatchObject(stored);
});

test('the App asks for these permissions and no more', () => {
  expect(loadManifest().default_permissions).toEqual({
    actions: 'read',
    checks: 'write',
    contents: 'write',
    issues: 'write',
    merge_queues: 'read',
    metadata: 'read',
    pull_requests: 'write',
    statuses: 'read',
  });
});
