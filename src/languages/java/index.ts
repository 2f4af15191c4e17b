import type { Grammar, Language } from '../language.ts';

const grammar: Grammar = {
  name: 'java',
  extensions: ['.java'],
  queries: [new URL('outline.scm', import.meta.url)],
  resolveImport: (modules, _from, written) => modules.endingIn(written.split('.')).slice(0, 1),
};

export const java: Language = {
  grammars: [grammar],
  loadTooling: async () => (await import('./toolchain.ts')).tooling,
};
