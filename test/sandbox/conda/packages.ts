// Small packages in conda's format.
import { createHash } from 'node:crypto';
import { zstdCompressSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { Header, type HeaderData } from 'tar';
import type { Build } from '../../../src/sandbox/conda/repodata.ts';

export const PLACEHOLDER = `/build/${'placehold_'.repeat(24)}`;
export const BUILT_AT = new Date('2020-01-02T03:04:05Z');

export type Entry = HeaderData & { path: string; text?: string; relocate?: 'text' | 'binary' };
export type Package = Build & { archive: Uint8Array };

export function condaPackage(name: string, version: string, files: Entry[], record: Partial<Build> = {}): Package {
  const paths = files.map(({ path, relocate }) => ({
    _path: path,
    ...(relocate && { file_mode: relocate, prefix_placeholder: PLACEHOLDER }),
  }));
  const info = [
    { path: 'info/index.json', text: '{}' },
    { path: 'info/paths.json', text: JSON.stringify({ paths }) },
  ];
  const archive = zipSync({ 'pkg-0.tar.zst': tar(files), 'info-0.tar.zst': tar(info) }, { level: 0 });
  const sha256 = createHash('sha256').update(archive).digest('hex');
  const file = `${name}-${version}-0.conda`;
  return {
    file,
    subdir: 'noarch',
    name,
    version,
    build: '0',
    build_number: 0,
    depends: [],
    sha256,
    archive,
    ...record,
  };
}

function tar(entries: Entry[]) {
  const blocks = entries.flatMap(({ text = '', relocate: _, ...data }) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(text)];
    new Header({ type: 'File', mode: 0o600, mtime: BUILT_AT, size: body.length, ...data }).encode(header);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return zstdCompressSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
