import { posix } from 'node:path';
import type { Grammar, Language, Module, ModuleIndex } from '../language.ts';
import { probes } from './probes.ts';

const grammar: Grammar = {
  name: 'python',
  extensions: ['.py', '.pyi'],
  queries: [new URL('outline.scm', import.meta.url)],
  probes,
  resolveImport<File extends Module>(modules: ModuleIndex<File>, from: File, written: string): readonly File[] {
    const dots = written.search(/[^.]|$/);
    const parts = written.split(/[./]/).filter(Boolean);
    if (dots > 0) return modules.named(posix.join(from.path, '../'.repeat(dots), ...parts).replace(/\/$/, ''));
    // A package is at the root, or in one folder such as `src`.
    const found = modules.endingIn(parts).find(({ module }) => module.length <= parts.length + 1);
    return found ? [found] : [];
  },
};

export const python: Language = {
  grammars: [grammar],
  loadTooling: async () => (await import('./toolchain.ts')).tooling,
};
