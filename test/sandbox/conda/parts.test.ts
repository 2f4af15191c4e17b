import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { download } from '../../../src/sandbox/conda/download.ts';
import { MemberScanner } from '../../../src/sandbox/conda/json-members.ts';
import { relocateBinary, relocateText } from '../../../src/sandbox/conda/relocate.ts';
import { SharedFolder } from '../../../src/sandbox/conda/shared-folder.ts';
import { unpack } from '../../../src/sandbox/conda/unpack.ts';
import { useFolders, useServers } from '../fixtures.ts';
import { BUILT_AT, condaPackage, type Entry, type Package, PLACEHOLDER } from './packages.ts';

const newFolder = useFolders();
const serve = useServers();
const { signal } = new AbortController();

test("a listing's records are found wherever it is cut into chunks", () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\{}é:,a') });
  const section = fc.dictionary(text, fc.dictionary(text, fc.oneof(text, fc.dictionary(text, text)), { maxKeys: 3 }));
  fc.assert(
    fc.property(section, fc.array(text), fc.integer({ min: 1, max: 200 }), (packages, removed, size) => {
      const listing = Buffer.from(JSON.stringify({ info: { subdir: '{' }, packages, removed }, null, size % 2));
      const scanner = new MemberScanner();
      const members: Buffer[] = [];
      for (let at = 0; at < listing.length; at += size) members.push(...scanner.read(listing.subarray(at, at + size)));
      expect([JSON.parse(`{${members.join()}}`), scanner.isComplete]).toEqual([packages, true]);
    }),
    { seed: 1, numRuns: 25 },
  );
});

describe('relocating', () => {
  test('keeps the length of each string in a binary file', () => {
    const relocated = relocateBinary(Buffer.from('x/build/lib:/build/lib64\0next\0/build'), '/build', '/$&');
    expect(`${relocated}`).toBe('x/$&/lib:/$&/lib64\0\0\0\0\0\0\0next\0/$&\0\0\0');
    expect(() => relocateBinary(relocated, '/build', '/too/long')).toThrow('AGENT_DATA_DIR is too long');
  });

  test.each([
    ['/é', '#!/é/bin/perl'],
    ['/a b', '#!/usr/bin/env perl'],
    [`/${'a'.repeat(120)}`, '#!/usr/bin/env perl'],
  ])('gives a script a first line that the kernel can read, under %s', (prefix, line) => {
    expect(`${relocateText(Buffer.from('#!/build/bin/perl\n/build'), '/build', prefix)}`).toBe(`${line}\n${prefix}`);
  });
});

describe('unpacking', () => {
  async function install(builds: Package[], archives = newFolder()) {
    for (const { file, archive } of builds) fs.writeFileSync(path.join(archives, file), archive);
    const target = path.join(archives, 'prefix');
    await unpack({ builds, archives, target, prefix: '/final', limits: { bytes: 2000, entries: 20 } });
    const inside = (name: string) => path.join(target, name);
    return {
      read: (name: string) => fs.readFileSync(inside(name), 'utf8'),
      stat: (name: string) => fs.statSync(inside(name)),
    };
  }
  const link = (name: string, linkpath: string): Entry => ({ path: name, type: 'SymbolicLink', linkpath });

  test('places files, links and the commands of a package for any Python', async () => {
    const { read, stat } = await install([
      condaPackage('empty', '1', []),
      condaPackage('python', '3.7.1', [
        { path: 'bin/config', text: `${PLACEHOLDER}/lib`, mode: 0o4777, relocate: 'text' },
        { path: 'lib/a', text: 'a' },
        { path: 'lib/b', type: 'Link', linkpath: 'lib/a' },
        link('lib64', 'lib'),
      ]),
      condaPackage('more', '1', [{ path: 'lib64/c', text: 'c' }]),
      condaPackage(
        'pip',
        '1',
        [
          { path: 'site-packages/pip.py', text: 'pip' },
          { path: 'info/link.json', text: '{"noarch": {"entry_points": ["pip = pip.cli:main"]}}' },
        ],
        { noarch: 'python' },
      ),
    ]);
    const names = ['bin/config', 'lib/b', 'lib/c', 'lib/python3.7/site-packages/pip.py'];
    expect(names.map(read)).toEqual(['/final/lib', 'a', 'c', 'pip']);
    expect(read('bin/pip')).toMatch(/^#!\/final\/bin\/python\n.*from pip.cli import main/s);
    expect(['.', 'bin/config', 'lib/a'].map((name) => stat(name).mode & 0o7777)).toEqual([0o755, 0o755, 0o644]);
    expect(stat('lib/a').mtimeMs).toBe(BUILT_AT.getTime());
  });

  test('reads the old format', async () => {
    // It holds `bin/old`, which `info/has_prefix` lists.
    const archive = Buffer.from(
      'QlpoOTFBWSZTWfRlITQAAK97gsuQAEBAAf2AICD/dd5KACAKCDAAmQZTKamEepoNqDAgeptTaQw0Mhpk0AxDTTRoaMG0pNQepoZD' +
        'QGmg0aaND9f3r0kWNcp4JB8yiQKrYriBnQ5pUDMYITSJ4JaL7lvpX3aSODAkNAV83MBGL3QVHXVZxaieYBcDRSaVYEMWGw8DjU6w' +
        '/IZP4nMVAX7oKHN8hJaxhkGsrDihQtEwfEpnsnOjNJFaDI7eT9byCB/F3JFOFCQ9GUhNAA==',
      'base64',
    );
    const { read } = await install([{ ...condaPackage('old', '1', []), file: 'old-1-0.tar.bz2', archive }]);
    expect(read('bin/old')).toBe('/final/lib');
  });

  test.each<[string, Entry[]]>([
    ['is outside its folder', [{ path: '../kept' }]],
    ['is outside its folder', [{ path: 'a', type: 'Link', linkpath: '../kept' }]],
    ['is not a folder inside it', [link('here', '.'), link('up', 'here/..'), { path: 'up/kept' }]],
    ['is not a file in it', [link('here', '.'), { ...link('a', 'here/../kept'), relocate: 'text' }]],
    ['more than 2000 bytes', [{ path: 'a', text: 'a'.repeat(2001) }]],
    ['or 20 files', [{ path: `${'a/'.repeat(21)}a` }]],
  ])('refuses a package with "%s"', async (reason, files) => {
    const parent = newFolder();
    fs.writeFileSync(path.join(parent, 'kept'), 'kept');
    await expect(install([condaPackage('bad', '1', files)], parent)).rejects.toThrow(
      new RegExp(`^bad-1-0.conda: .*${reason}`),
    );
    expect(fs.readFileSync(path.join(parent, 'kept'), 'utf8')).toBe('kept');
  });
});

test.each([
  ['stalled', 10],
  ['larger than 2 bytes', 2],
])('a download ends with "%s"', async (reason, maxBytes) => {
  const { url } = await serve((_request, response) => response.write('abc'));
  const file = { path: 'noarch/a.conda', target: path.join(newFolder(), 'a'), maxBytes };
  const stallMs = reason === 'stalled' ? 30 : 30_000;
  await expect(download({ url, retries: 0, stallMs }, file, signal)).rejects.toThrow(reason);
});

test('an entry is evicted only after its last claim has ended', async () => {
  const folder = new SharedFolder(newFolder());
  fs.mkdirSync(path.join(folder.dir, 'a'));
  for (const claim of [await folder.claim('a', signal), await folder.claim('a', signal)]) {
    expect(await folder.evict('a')).toBe(false);
    claim[Symbol.dispose]();
  }
  expect([await folder.evict('a'), await folder.names()]).toEqual([true, []]);
});
