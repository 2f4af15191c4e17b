import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { shell } from '../support/fixtures/ecosystems.ts';
import { png } from '../support/fixtures/images.ts';
import { bash, submit } from '../support/model/steps.ts';
import { git, isRunning, writeFiles } from '../support/shell.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';
import { startWorld } from '../support/story/start-world.ts';

const ENTRY = fileURLToPath(new URL('../../bin/redgreen.js', import.meta.url));
const TEXT = shell.issue.title;

const children = [];
afterEach(() => {
  for (const child of children.splice(0)) child.kill('SIGKILL');
});

async function startLocal(options) {
  const { repo, model, app } = await startWorld({ repo: 'shell', serve: false, ...options });
  await copyBlankDatabase(path.join(app.env.AGENT_DATA_DIR, 'local', 'database'));
  const dir = repo.clone();
  const start = (program, ...args) => {
    const child = spawn(program, args, { cwd: dir, env: { ...app.env, NODE: process.execPath, ENTRY, TEXT } });
    children.push(child);
    child.stdout.on('data', (text) => {
      app.log += text;
    });
    return { child, exitCode: once(child, 'close').then(([code]) => code) };
  };
  return { model, app, dir, start, fix: (...args) => app.command('fix', '--repo', dir, ...args) };
}

test('a fix is a new branch and nothing else: the work tree, the index and the current branch are untouched', async () => {
  const { model, app, dir, fix } = await startLocal();
  model.on('reproduce', shell.reproduce).on('code', shell.fix);
  writeFiles(dir, { 'staged.txt': 'Staged.', [shell.source]: 'Half written', '.env': 'AGENT_SANDBOX=nonsense' });
  git(dir, ['add', 'staged.txt']);
  const look = () => [git(dir, ['status', '--porcelain=v2', '--branch']), git(dir, ['diff', 'HEAD'])];
  const before = look();
  const file = path.join(app.cwd, 'issue.txt');
  fs.writeFileSync(file, `\ufeff${TEXT}\r\n\r\nÇa donne 5.\r\n`, 'utf16le');

  const { code, stdout, stderr } = await fix('--issue-file', file, '--json');

  const result = JSON.parse(stdout);
  expect([code, result]).toMatchObject([0, { status: 'succeeded', proof: 'proven', spend: { usd: null } }]);
  expect(git(dir, ['diff', '--name-only', 'HEAD', result.branch])).toBe(`${shell.source}\n${shell.testFile}`);
  expect(look()).toEqual(before);
  expect(model.prompts('triage')[0]).toContain(`<issue>\n${TEXT}\n\nÇa donne 5.\n`);
  expect(stderr).toMatch(/→ reproduce.*code: edit src\/total.sh.*git show agent\//s);
});

test('a dry run asks no model; wrong usage exits with 2, a question with 3 and a failure with 1', async () => {
  const { model, dir, fix } = await startLocal({ config: 'test: sh check.sh\nlimits: { attempts: 1 }' });
  model.on('triage', submit({ question: 'Which numbers?' })).on('triage', submit({ kind: 'docs' }));
  model.on('code', submit({}), submit({ title: 'Again' }), submit({ title: 'Once more' }));

  expect(await fix(TEXT, '--dry-run')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/reproduce → code.*sh check.sh.*scripted-model.*1 attempt/s),
  });
  expect(await fix(TEXT, '--fast')).toMatchObject({ code: 2, stdout: '' });
  expect(model.requests).toEqual([]);

  const shot = path.join(dir, 'shot.png');
  fs.writeFileSync(shot, png());
  const log = path.join(dir, 'run.log');
  fs.writeFileSync(log, 'Error: bad sum\r\n');
  model.on('vision', submit({ summary: 'A terminal.' }));
  const asked = await fix(`${TEXT}\n![](other.png)`, '--json', '--image', shot, '--attach', log);
  expect(model.prompts('triage')[0]).toContain('run.log\nError: bad sum');
  expect(model.prompts('triage')[0]).toContain('shot.png\nA terminal.');
  expect(JSON.parse(asked.stdout).unread).toEqual([{ name: 'other.png', reason: expect.stringContaining('--image') }]);
  expect(asked.stderr).toContain('Not read: other.png');
  expect([asked.code, JSON.parse(asked.stdout)]).toMatchObject([3, { status: 'waiting', branch: null, proof: null }]);
  expect(asked.stderr).toMatch(/Which numbers\?.*run the command again/s);

  expect(await fix(TEXT)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('1 attempt failed') });
  expect(git(dir, ['branch', '--format=%(refname:short)'])).toBe('main');
});

test('an interrupt ends the running command, and exits with 130', async () => {
  const { model, app, start } = await startLocal();
  const seconds = `502.${process.pid}`;
  model.on('reproduce', bash(`sleep ${seconds}`));

  const { child, exitCode } = start(process.execPath, ENTRY, 'fix', TEXT, '--json');
  await app.until('the command to start', () => isRunning(seconds));
  child.kill('SIGINT');

  expect(await exitCode).toBe(130);
  expect(JSON.parse(app.log).status).toBe('cancelled');
  expect(isRunning(seconds)).toBe(false);
});

test('in a terminal, questions and approvals are asked there, and Ctrl-C at the prompt cancels', async () => {
  const { model, app, start } = await startLocal({ config: 'test: sh check.sh\nplan_approval: true' });
  model.on('triage', submit({ question: 'Which numbers?' })).on('triage', submit({}));

  const { child, exitCode } = start('script', '-qefc', 'exec "$NODE" "$ENTRY" fix "$TEXT"', '/dev/null');
  for (const [question, keys] of [
    [/Which numbers\?.*to quit/s, 'One, two and three.\r'],
    [/type `yes`.*to quit/s, 'yes\r'],
    [/cannot continue without your input.*to quit/s, '\x03'],
  ]) {
    await app.until(question, () => question.test(app.log));
    child.stdin.write(keys);
  }

  expect(await exitCode).toBe(130);
  expect(model.prompts('code')[0]).toContain('One, two and three.');
  expect(app.log).toContain('Stopped on request.');
});
