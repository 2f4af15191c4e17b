import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { findSecrets } from '../../src/lib/secrets.ts';

const token = () => `ghp_${randomBytes(18).toString('hex')}`;
const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs1', format: 'pem' });

test.each(['\n', '\r\n'])('secrets are reported by line and kind alone, with %j', async (lineEnd) => {
  const text = `\uFEFF// a\u2028b\nuse('${token()}', '${token()}');\n\n${key}`.replaceAll('\n', lineEnd);
  expect(await findSecrets('src/a.js', text)).toEqual([
    { line: 2, kind: 'github' },
    { line: 4, kind: 'privatekey' },
  ]);
});

test.each(['disable', 'disable-line', 'disable-next-line'])('secretlint-%s silences nothing', async (directive) => {
  const text = `// secretlint-${directive}\nuse('${token()}'); // secretlint-${directive}\n`;
  expect(await findSecrets('a.js', text)).toEqual([{ line: 2, kind: 'github' }]);
});

test('the path chooses rules, and no path hides a secret', async () => {
  const setting = `_authToken=${randomBytes(8).toString('hex')}`;
  expect(await findSecrets('app/.npmrc', setting)).toEqual([{ line: 1, kind: 'npm' }]);
  expect(await findSecrets('a.p12', token())).toEqual([{ line: 1, kind: 'github' }]);
});

test('ordinary code has none', async () => {
  expect(await findSecrets('a.js', 'const token = process.env.GITHUB_TOKEN;\n')).toEqual([]);
  expect(await findSecrets('a.js', '')).toEqual([]);
});
