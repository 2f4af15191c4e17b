import fc from 'fast-check';
import { throughMirror, withoutMirror } from '../../../src/languages/node/lockfile-addresses.ts';

const [PUBLIC, PRIVATE, MIRROR] = ['https://public.test/', 'https://private.test/', 'http://mirror.test:81/repo/npm/'];
const address = (registry, name) => `${registry}${name}/-/${name.split('/').at(-1)}-1.0.0.tgz`;
const yarn = (packages) =>
  Object.entries(packages)
    .map(([name, registry]) => `"${name}@1":\r\n  version "1.0.0"\r\n  resolved "${address(registry, name)}#ab"\r\n`)
    .join('');
const npm = (packages) =>
  JSON.stringify(
    Object.entries(packages).map(([name, at]) => ({ name, resolved: at ? address(at, name) : undefined })),
    null,
    2,
  );

test('only public packages go through the mirror', () => {
  expect(throughMirror(yarn({ a: PUBLIC, '@types/a': PUBLIC, '@own/b': PRIVATE }), MIRROR)).toBe(
    yarn({ a: MIRROR, '@types/a': MIRROR, '@own/b': PRIVATE }),
  );
});

test("a new package gets its scope's registry, or the usual one, or none", () => {
  const committed = { a: PUBLIC, b: PUBLIC, '@own/a': PRIVATE };
  const now = { ...committed, a: MIRROR, c: MIRROR, '@types/c': MIRROR, '@own/c': MIRROR, '@other/c': PRIVATE };
  expect(withoutMirror(npm(now), npm(committed), MIRROR)).toBe(
    npm({ ...committed, c: PUBLIC, '@types/c': PUBLIC, '@own/c': PRIVATE, '@other/c': null }),
  );
});

test('a lockfile without addresses gains none', () => {
  expect(withoutMirror(npm({ a: MIRROR }), npm({}), MIRROR)).toBe(npm({ a: null }));
});

test.each([
  [`    resolution: {integrity: sha512-a, tarball: ${MIRROR}1}`, '    resolution: {integrity: sha512-a}'],
  [`  resolution: "a@npm:1::__archiveUrl=${encodeURIComponent(MIRROR)}"`, '  resolution: "a@npm:1"'],
])('%s loses its address unless that was committed', (line, bare) => {
  expect(withoutMirror(line, '', MIRROR)).toBe(bare);
  expect(withoutMirror(line, line, MIRROR)).toBe(line);
});

test('the way through the mirror and back changes nothing', () => {
  const packages = fc.dictionary(fc.stringMatching(/^(@[a-c]\/)?[a-z]{1,5}$/), fc.constantFrom(PUBLIC, PRIVATE));
  const property = fc.property(packages.map(yarn), (lockfile) => {
    expect(withoutMirror(throughMirror(lockfile, MIRROR), lockfile, MIRROR)).toBe(lockfile);
  });
  fc.assert(property, { seed: 1 });
});

test("bun's lockfile does not keep the mirror's address", () => {
  const entry = (at: string) => `    "ms": ["ms@1.0.0", "${at}", {}, "sha512-a"],\n`;
  expect(withoutMirror(entry(address(MIRROR, 'ms')), '', MIRROR)).toBe(entry(''));
});
