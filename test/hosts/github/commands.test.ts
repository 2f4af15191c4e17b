import { globSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { createCommands } from '../../../src/app/commands.ts';
import { runCommand } from '../../../src/hosts/github/commands/command.ts';
import { mentions } from '../../../src/hosts/github/commands/mention.ts';
import { findCommand, splitBase } from '../../../src/hosts/github/commands/parse.ts';

const RUNS = { seed: 4, numRuns: 500 };
const PIECES = [
  '/agent retry',
  '  /agent fix',
  '```',
  '    ```',
  '- ```',
  '````',
  '~~~',
  '```js',
  '</pre>',
  '',
  'Words',
];
const lines = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 });

test.each([
  ['/agent fix', 'fix', null],
  ['\ufeff  /AGENT\u00a0Retry.  Use a map.\r\nThanks\r\n', 'retry', 'Use a map.\nThanks'],
  ['> quoted\n\n/agent stop', 'stop', null],
  ['```\n/agent fix\n```\n/agent status', 'status', null],
  ['Use `<pre>`.\n/agent', 'help', null],
  ['- ```\n  never closed\n\n/agent stop', 'stop', null],
  ['<img src="a.png">\n/agent retry\n\n`a\u200b`', 'retry', '`a<U+200B>`'],
  ['/agent fix <!-- unseen -->', 'fix', null],
])('%j is a command', (comment, name, words) => {
  expect(findCommand(comment)).toEqual({ name, words });
});

test.each([
  null,
  'Please /agent fix',
  '/agents fix',
  '> Someone wrote:\n/agent approve',
  'A `span\n/agent fix\nof code`',
  '![alt\n/agent fix](a.png)',
  '[a]: /b "\n/agent fix\n"',
  '<pre>\n\n/agent fix',
  '`/agent fix`',
  'As code:\n\n    /agent fix',
  '<!--\n/agent fix\n-->',
  '<blockquote>\n/agent fix\n</blockquote>',
  '- ```\n  /agent fix\n  ```',
  '```\n    ```\n/agent fix\n```',
  '```\n- ```\n/agent fix\n```',
  '~~~\n```\n/agent fix',
])('%j is none', (comment) => {
  expect(findCommand(comment)).toBeNull();
});

test('nothing that is quoted or fenced is a command, and what follows it can be', () => {
  const wrapped = lines.chain((inner) =>
    fc.constantFrom(
      inner.map((line) => `> ${line}`),
      ['`````', ...inner, '`````'],
    ),
  );
  fc.assert(
    fc.property(wrapped, fc.constantFrom('\n', '\r\n'), (text, ending) => {
      expect(findCommand(text.join(ending))).toBeNull();
      expect(findCommand([...text, '', '/agent stop'].join(ending))).toEqual({ name: 'stop', words: null });
    }),
    RUNS,
  );
});

test('any text after a command leaves it that command', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (words) => findCommand(`/agent ask ${words}`).name === 'ask'),
    RUNS,
  );
});

test.each([
  ['--base release/1 Be brief.', 'release/1', 'Be brief.'],
  ['—base=`v2`', 'v2', null],
  ['`--base v2` Be brief.', 'v2', 'Be brief.'],
  ['--base "refs/heads/v2", please', 'v2', 'please'],
  ['Be brief. --base v2\r\nThanks.', 'v2', 'Be brief.\nThanks.'],
  ['@redgreen fix --base=v2 Be brief.', 'v2', '@redgreen fix\nBe brief.'],
  ['--base\nBe brief.', '', 'Be brief.'],
  ...['The --base x flag', 'Mind `--base x`', 'Run:\nverify --base x', '--baseline x'].map((text) => [
    text,
    null,
    text,
  ]),
  [null, null, null],
])('the base in %j', (text, base, words) => {
  expect(splitBase(text)).toEqual({ base, words });
});

const LOGIN = 'acme-fixer[bot]';

test.each(['@acme-fixer', 'Thanks!\r\n@ACME-Fixer[bot], why?', '> Quoted\n\n(_@acme-fixer_)', '`a` **@acme-fixer**.'])(
  '%j mentions the App',
  (text) => expect(mentions(text, LOGIN)).toBe(true),
);

test.each([
  ...['@redgreen', '@acme-fixer-2', '@acme-fixers', '@acme-fixer_eu', '@acme-fixer/team', '@acme/acme-fixer'],
  ...['me@acme-fixer.dev', 'https://a.dev/@acme-fixer', '> Hello\n@acme-fixer', '<code>@acme-fixer</code>'],
])('%j does not mention the App', (text) => expect(mentions(text, LOGIN)).toBe(false));

test('a mention counts after quoted, hidden or code text, and never in it', () => {
  const wrappers = fc.constantFrom('> $', '`$`', '```\n$\n```', '<!-- $ -->', '    $', '![$](a.png)');
  const parts = fc.array(fc.tuple(wrappers, fc.stringMatching(/^[a-z ]{0,9}$/)), { maxLength: 4 });
  fc.assert(
    fc.property(parts, (each) => {
      const text = each.map(([wrapper, words]) => wrapper.replace('$', `@acme-fixer ${words}`)).join('\n\n');
      return !mentions(text, LOGIN) && mentions(`${text}\n\nWell, @acme-fixer?`, LOGIN);
    }),
    { ...RUNS, numRuns: 50 },
  );
});

describe('the registry', () => {
  const commands = createCommands({ learningUsd: 0 });

  async function replyTo(name, isOnPull = false) {
    const replies = [];
    const context = {
      deps: { commands, app: { login: async () => LOGIN } },
      settings: async () => ({ ok: false }),
      reply: (...args) => replies.push(args[2]),
    };
    await runCommand({ context, name, words: null, key: 'comment:1', issue: { number: 1 }, isOnPull });
    return replies.join();
  }

  test('lists every exported command, each under its own name', async () => {
    const src = join(import.meta.dirname, '../../../src');
    const files = globSync(['hosts/github/commands/*.ts', 'features/*/github*.ts'], { cwd: src });
    const exported = [];
    for (const file of files) exported.push(...Object.values(await import(join(src, file))));
    expect(commands).toEqual(expect.arrayContaining(exported.filter((value) => value.allowedOn)));
    expect(new Set(commands.map(({ name }) => name)).size).toBe(commands.length);
  });

  test('is the source of the help table and of suggestions', async () => {
    const help = await replyTo('help');
    for (const { description } of commands) expect(help).toContain(description);
    expect(help).toContain('| `/agent ask <question>` | Answers from the code |');
    expect(await replyTo('remembr')).toContain('Did you mean `/agent remember`?');
  });

  test('refuses a command for issues on a pull request', async () => {
    expect(await replyTo('plan', true)).toBe('`/agent plan` works on an issue, not on a pull request.');
  });
});
