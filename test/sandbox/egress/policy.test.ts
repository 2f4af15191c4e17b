import fc from 'fast-check';
import { proxyFor, proxyVariables, readProxies } from '../../../src/lib/proxy.ts';
import { authorityOf, judge, parseAllowRule, parseAuthority } from '../../../src/sandbox/egress/policy.ts';

const policy = {
  registries: [{ host: 'registry.test', port: 443 }],
  allowed: [' Files.Test. ', 'mirror.test:8443', '*.cdn.test'].map(parseAllowRule),
};

test.each([
  ['registry.test', 443, 'registry'],
  ['registry.test', 22, 'refused'],
  ['sub.registry.test', 443, 'refused'],
  ['files.test', 80, 'if-public'],
  ['files.test', 8443, 'refused'],
  ['files.test.other.test', 443, 'refused'],
  ['mirror.test', 8443, 'if-public'],
  ['mirror.test', 443, 'refused'],
  ['eu.cdn.test', 443, 'if-public'],
  ['cdn.test', 443, 'refused'],
  ['notcdn.test', 443, 'refused'],
])('%s:%d is %s', (host, port, verdict) => {
  expect(judge(policy, { host, port })).toBe(verdict);
});

test.each(['*', '*.', '.', 'a b', 'a.test/x', 'me@a.test', 'a.test:0', 'a.test:70000', 'a'.repeat(300)])(
  'refuses a faulty rule (%#)',
  (entry) => {
    expect(() => parseAllowRule(entry)).toThrow('AGENT_EGRESS_ALLOW');
  },
);

test('an authority that is read holds nothing but a name and a port', () => {
  const property = fc.property(fc.oneof(fc.string(), fc.webAuthority({ withPort: true, withIPv6: true })), (text) => {
    const { host = 'none', port } = parseAuthority(text) ?? {};
    expect(authorityOf({ host, port: port ?? 1 })).toMatch(/^([a-z\d_.-]+|\[[a-f\d:]+\]):\d+$/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe("the operator's proxy", () => {
  const proxies = readProxies({
    HTTPS_PROXY: 'overridden.test',
    https_proxy: 'me:p@ss%@secure.test',
    HTTP_PROXY: 'http://plain.test:3128/',
    NO_PROXY: '.Corp.test, *.wild.test a.test:8443,10.0.0.0/8,[fd00::1],fd01::/16',
  });

  test.each([
    ['https://github.test', 'secure.test'],
    ['http://github.test', 'plain.test'],
    ['https://corp.test', undefined],
    ['https://npm.corp.test.', undefined],
    ['https://notcorp.test', 'secure.test'],
    ['https://x.wild.test', undefined],
    ['https://a.test:8443', undefined],
    ['https://a.test', 'secure.test'],
    ['http://10.1.2.3', undefined],
    ['http://11.1.2.3', 'plain.test'],
    ['http://[fd00::1]:81', undefined],
    ['http://[fd01::2]', undefined],
    ['http://localhost:11434', undefined],
    ['http://127.0.0.2', undefined],
    ['http://[::1]', undefined],
  ])('for %s is %s', (url, proxy) => expect(proxyFor(proxies, new URL(url))?.hostname).toBe(proxy));

  test('is passed on with its port, in both cases, and means the same when it is read again', () => {
    const variables = proxyVariables(proxies);
    const url = 'http://me:p%40ss%25@secure.test:80';
    expect(variables).toMatchObject({ HTTPS_PROXY: url, https_proxy: url, no_proxy: variables.NO_PROXY });
    expect(proxyVariables(readProxies(variables))).toEqual(variables);
    expect(proxyVariables(readProxies({ HTTP_PROXY: 'p.test', no_proxy: 'a.test,*' })).NO_PROXY).toBe('*');
  });

  test.each(['socks5://proxy.test', 'http://me:12#canary@proxy.test', 'http://proxy.test/canary.pac', 'a b'])(
    'cannot be %s',
    (HTTPS_PROXY) => expect(() => readProxies({ HTTPS_PROXY })).toThrow(/^HTTPS_PROXY must be a URL(?!.*canary)/),
  );
});
