import { generateKeyPairSync, randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { masked, redact } from '../../src/lib/redact.ts';

const hex = (length: number) => `7${randomBytes(length).toString('hex')}`.slice(0, length);
const jwt = () => [`eyJ${hex(30)}`, `eyJ${hex(90)}`, `${hex(40)}-_${hex(40)}`].join('.');
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
const key = privateKey.export({ type: 'pkcs1', format: 'pem' }).toString().trim();

test.each([
  ['a GitHub token', `ghp_${hex(36)}`],
  ['a dotted installation token', `ghs_12345_${jwt()}`],
  ['a fine-grained token', `github_pat_${hex(22)}_${hex(59)}`],
  ['a model key', `sk-proj-${hex(60)}`],
  ['an AWS key', `AKIA${hex(16).toUpperCase()}`],
  ['a JSON web token', jwt()],
  ['a private key', key],
  ['a private key in JSON', key.replaceAll('\n', '\\n')],
  ['a private key that was cut short', key.split('\n').slice(0, 4).join('\n')],
])('%s is masked', (_, secret) => {
  for (const before of ['Got ', 'KEY=', '\\n', '\u001b[31m']) {
    expect(redact(`${before}${secret}. Then more.`, [])).toBe(`${before}[redacted]. Then more.`);
  }
});

test('credentials in a URL or a header are masked, and the rest is kept', () => {
  expect(redact(`postgres://me:${hex(4)}@${hex(4)}@db.test/app`, [])).toBe('postgres://[redacted]@db.test/app');
  expect(redact(`https://${hex(40)}@git.test/a`, [])).toBe('https://[redacted]@git.test/a');
  expect(redact(`AUTHORIZATION: basic ${hex(40)}==`, [])).toBe('AUTHORIZATION: basic [redacted]');
});

test.each([
  'task-queue-with-a-long-name-2 and sk-learn-is-not-a-key-at-all',
  'ssh://git@git.test/a and http://localhost:3000/@scope/name',
  `commit ${hex(40)}, npm_config_registry, laughs_at_this`,
  'none of it',
])('%j is left alone', (text) => {
  expect(redact(text, ['', ' ', 'none'])).toBe(text);
});

test('a known secret is masked however it is spelled', () => {
  const secret = `p/"${hex(9)}`;
  const spellings = [secret, encodeURIComponent(secret), JSON.stringify(secret), btoa(secret), key.split('\n')[2]];
  expect(redact(spellings.join(' '), [secret, key])).toBe('[redacted] [redacted] "[redacted]" [redacted] [redacted]');
});

test('secrets that overlap leave nothing of each other', () => {
  const token = `ghp_${hex(36)}`;
  expect(redact(`a ${token} b`, [token.slice(2, 14)])).toBe('a [redacted] b');
});

test('a known secret never survives, whatever is around it', () => {
  fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 2 }), fc.stringMatching(/^[!-~]{12,30}$/), (parts, secret) => {
      expect(redact(parts.join(secret), [secret])).not.toContain(secret);
    }),
    { seed: 1 },
  );
});

const SECRET = 'pass~word|1';

test('a secret is masked at any depth, also where invisible characters split it', () => {
  const data = { notes: [{ text: `It is ${SECRET}.` }, 'pass~\u200bwo\x1b[0mrd|1'], count: 2, none: null };
  expect(masked(data, [SECRET])).toEqual({
    notes: [{ text: 'It is [redacted].' }, '[redacted]\u200b'],
    count: 2,
    none: null,
  });
});

test('a text with no secret keeps every character', () => {
  expect(masked('src/a\u200db.ts\r\n', [SECRET])).toBe('src/a\u200db.ts\r\n');
});
