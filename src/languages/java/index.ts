import type { Grammar, Language } from '../language.ts';
import { probes } from './probes.ts';

const grammar: Grammar = {
  name: 'java',
  extensions: ['.java'],
  queries: [new URL('outline.scm', import.meta.url)],
  probes,
  resolveImport: (modules, _from, written) => modules.endingIn(written.split('.')).slice(0, 1),
};

export const java: Language = {
  grammars: [grammar],
  loadTooling: async () => (await import('./toolchain.ts')).tooling,
};
