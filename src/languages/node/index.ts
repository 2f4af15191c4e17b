import { posix } from 'node:path';
import type { Grammar, Language, Module, ModuleIndex } from '../language.ts';
import { probes } from './probes.ts';

const javascript: Grammar = {
  name: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  queries: [new URL('outline.scm', import.meta.url)],
  probes,
  resolveImport<File extends Module>(modules: ModuleIndex<File>, from: File, written: string): readonly File[] {
    if (!written.startsWith('.')) return [];
    const path = posix.join(posix.dirname(from.path), written).replace(/\/$/, '');
    return modules.atPath(path === '.' ? 'index' : path);
  },
};

const typescript: Grammar = {
  ...javascript,
  name: 'typescript',
  extensions: ['.ts', '.mts', '.cts'],
  queries: [...javascript.queries, new URL('outline-typescript.scm', import.meta.url)],
};

export const node: Language = {
  grammars: [javascript, typescript, { ...typescript, name: 'tsx', extensions: ['.tsx'] }],
  loadTooling: async () => (await import('./toolchain.ts')).tooling,
};
