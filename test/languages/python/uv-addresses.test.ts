import { throughMirror, withoutMirror } from '../../../src/languages/python/uv-addresses.ts';

const indexes = { mirror: 'https://mirror.test/py/simple/', home: 'https://index.test/simple', fileHost: 'files.test' };
const DIGEST = `ab/cd/${'e'.repeat(60)}`;
const entry = (name, registry, folder, more = '') => `[[package]]
name = "${name}"
source = { registry = "${registry}" }
sdist = { url = "${folder}/${name}-1.tar.gz", hash = "sha256:1"${more} }
wheels = [
    { url = "${folder}/${name}-1-py3-none-any.whl", hash = "sha256:2"${more} },
]

`;
const atHome = (name, more) => entry(name, indexes.home, `https://files.test/packages/${DIGEST}`, more);
const mirrored = (name, folder = `packages/${DIGEST}`) =>
  entry(name, indexes.mirror, `https://mirror.test/py/${folder}`);
const own = entry('own', 'https://own.test/simple', 'https://own.test/files');

test('only public packages are pointed at the mirror', () => {
  const registries = throughMirror(atHome('old') + own, indexes).match(/(?<=registry = ")[^"]+/g);
  expect(registries).toEqual([indexes.mirror, 'https://own.test/simple']);
});

test('locked files keep their lines, and new ones get their public address', () => {
  const committed = atHome('old', ', size = 7') + own;
  const written = mirrored('new') + mirrored('old', 'anywhere') + own;
  expect(withoutMirror(written, committed, indexes)).toBe(atHome('new') + committed);
});

test('a lockfile that was committed with the mirror stays on it', () => {
  const written = mirrored('new') + mirrored('old');
  expect(withoutMirror(written, mirrored('old'), indexes)).toBe(written);
});

test.each([
  ['the mirror has a layout of its own', mirrored('new', 'new/1'), ''],
  ['a package has left its index', mirrored('own'), own],
  ["another index on the mirror's host is named", entry('new', 'https://mirror.test/other', 'https://files.test'), ''],
])('there is no lockfile when %s', (_, written, committed) => {
  expect(withoutMirror(written, committed, indexes)).toBeNull();
});
