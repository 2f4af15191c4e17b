import fc from 'fast-check';
import { findUpstream, isExempt } from '../../../src/sandbox/egress/dial.ts';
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

test('NO_PROXY exempts hosts and the names below them', () => {
  const upstream = findUpstream({ HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: '.Corp.test, a.test:8443' });
  const hosts = ['corp.test', 'npm.corp.test', 'notcorp.test', 'a.test'];
  expect(hosts.filter((host) => upstream && isExempt(upstream, { host, port: 443 }))).toEqual(hosts.slice(0, 2));
  expect(() => findUpstream({ HTTPS_PROXY: 'socks5://proxy.test' })).toThrow('HTTPS_PROXY');
});
