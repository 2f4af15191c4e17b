import { createHash } from 'node:crypto';
import { Mapper } from '../../src/codemap/mapper.ts';
import { neverAborted } from '../support/sandbox.ts';
import { removeDir, tempDir } from '../support/shell.ts';

/** Gives a function that maps files on real threads, with one real cache. `read` lists what it asked for. */
export function useMapper() {
  const [mapper, cacheDir] = [new Mapper(), tempDir('redgreen-test-')];
  afterAll(async () => {
    await mapper[Symbol.asyncDispose]();
    removeDir(cacheDir);
  });

  const map = (contents, signal = neverAborted) => {
    const bytesOf = (path) => Buffer.from(contents[path]);
    const entries = Object.keys(contents).map((path) => {
      return { path, blob: createHash('sha1').update(bytesOf(path)).digest('hex'), size: bytesOf(path).length };
    });
    map.read = [];
    async function* readMany(files) {
      for (const file of files) {
        map.read.push(file.path);
        yield { file, bytes: bytesOf(file.path) };
      }
    }
    return mapper.map({ entries, read: async (path) => bytesOf(path), readMany }, cacheDir, signal);
  };
  return Object.assign(map, { cacheDir });
}
