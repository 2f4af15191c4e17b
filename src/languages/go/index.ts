import type { Grammar, Language, Module, ModuleIndex } from '../language.ts';
import { probes } from './probes.ts';

const grammar: Grammar = {
  name: 'go',
  extensions: ['.go'],
  queries: [new URL('outline.scm', import.meta.url)],
  probes,
  // A package is a folder, and its import path starts with the module's address.
  resolveImport<File extends Module>(modules: ModuleIndex<File>, _from: File, written: string): readonly File[] {
    const parts = written.replace(/["`]/g, '').split('/');
    const folders = parts.slice(1).map((_, start) => modules.inFolder(parts.slice(start + 1).join('/')));
    return folders.find((files) => files.length > 0)?.filter(({ path }) => !path.endsWith('_test.go')) ?? [];
  },
};

export const go: Language = {
  grammars: [grammar],
  loadTooling: async () => (await import('./toolchain.ts')).tooling,
};
