import { X509Certificate } from 'node:crypto';
import fc from 'fast-check';
import { npmCredentials, parseNpmrc } from '../../../src/languages/node/host.ts';
import { createAuthority } from '../../../src/sandbox/egress/authority.ts';
import { authorizationFor, splitCredential } from '../../../src/sandbox/egress/registry-settings.ts';
import { privateRegistryContract } from './private-registry.ts';

const read = (npmrc: string) => npmCredentials(new Map(parseNpmrc(npmrc, {})), [new URL('https://r.test/npm/')]);

describe('a private registry, from bubblewrap', () => privateRegistryContract({ kind: 'bubblewrap' }));

test.each([
  ['GET', 'https://r.test/npm/@team%2fpackage', 'Bearer wide'],
  ['HEAD', 'https://r.test/npm/team/a.tgz', 'Basic narrow'],
  ['PUT', 'https://r.test/npm/package', null],
  ['GET', 'http://r.test/npm/package', null],
  ['GET', 'https://r.test:8443/npm/package', null],
  ['GET', 'https://r.test/npm-other/package', null],
  ['GET', 'https://r.test/npm/..%2fadmin', null],
  ['GET', 'https://r.test/npm/..;/admin', null],
  ['GET', 'https://r.test/npm/%2D//NPM/v1/tokens', null],
  ['GET', 'https://elsewhere.test/package', null],
])('%s %s gets %s', (method, url, expected) => {
  const credentials = read(`
    //r.test/npm:_authToken = wide ; a comment
    //r.test/npm/team/:_auth="narrow"
    //elsewhere.test/:_authToken=unused`);
  expect(authorizationFor(credentials, method, new URL(url))).toBe(expected);
});

test("npm's user name and encoded password make one credential", () => {
  expect(read(`//r.test/:username=me\n//r.test/:_password=${btoa('word')}`)).toMatchObject([
    { authorization: `Basic ${btoa('me:word')}` },
  ]);
});

test('any password leaves the URL, and arrives whole', () => {
  const property = fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (password) => {
    const split = splitCredential(`https://me:${encodeURIComponent(password)}@r.test/npm/?key=1`);
    expect(split?.url.href).toBe('https://r.test/npm/');
    expect(split?.credentials[0]?.authorization).toBe(`Basic ${Buffer.from(`me:${password}`).toString('base64')}`);
  });
  fc.assert(property, { seed: 5 });
});

test.each(['r.test', '192.0.2.1', '2001:db8::1'])('the authority certifies %s', async (host) => {
  const authority = await createAuthority();
  const [root, leaf] = [
    new X509Certificate(authority.certificate),
    new X509Certificate((await authority.issue(host)).cert),
  ];
  expect([root.ca, leaf.ca, leaf.checkIssued(root), leaf.verify(root.publicKey)]).toEqual([true, false, true, true]);
  expect(host === 'r.test' ? leaf.checkHost(host) : leaf.checkIP(host)).toBe(host);
});
