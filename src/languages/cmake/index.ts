import { posix } from 'node:path';
import type { Grammar, Language, Module, ModuleIndex } from '../language.ts';
import { probes } from './probes.ts';

/** The grammar of C++ also reads nearly all of C. */
const grammar: Grammar = {
  name: 'cpp',
  extensions: ['.c', '.h', '.cc', '.cpp', '.cxx', '.hpp'],
  queries: [new URL('outline.scm', import.meta.url)],
  probes,
  hasPreprocessor: true,
  // The include path is unknown, so a header that is not beside the file is found by the end of its path.
  resolveImport<File extends Module>(modules: ModuleIndex<File>, from: File, written: string): readonly File[] {
    const header = written.slice(1, -1);
    const beside = modules.atPath(posix.join(posix.dirname(from.path), header));
    if (beside.length > 0 || !header.includes('.')) return written.startsWith('"') ? beside : [];
    return modules.endingIn(header.replace(/\.\w+$/, '').split('/')).filter(({ path }) => /\.[ch]\w*$/.test(path));
  },
};

export const cmake: Language = {
  grammars: [grammar],
  loadTooling: async () => (await import('./toolchain.ts')).tooling,
};
