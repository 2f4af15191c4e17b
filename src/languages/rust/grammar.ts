import type { Grammar, Module, ModuleIndex } from '../language.ts';
import { probes } from './probes.ts';

export const grammar: Grammar = {
  name: 'rust',
  extensions: ['.rs'],
  queries: [new URL('outline.scm', import.meta.url)],
  probes,
  resolveImport<File extends Module>(modules: ModuleIndex<File>, from: File, written: string): readonly File[] {
    const root = from.module.slice(0, from.module.lastIndexOf('src') + 1);
    let current = from.module.at(-1) === 'main' ? from.module.slice(0, -1) : [...from.module];
    const found: File[] = [];
    for (const part of written.split(/::|\//)) {
      if (part === 'crate') current = root;
      else if (part === 'super') current = current.slice(0, -1);
      else if (part !== 'self') current = [...current, part];
      found.push(...modules.named(current.join('/')));
    }
    // The last parts of a path name items, so the last part that names a file wins.
    return found.slice(-1);
  },
};
