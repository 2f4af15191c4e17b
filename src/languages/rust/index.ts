import type { Language } from '../language.ts';
import { grammar } from './grammar.ts';

export const rust: Language = {
  grammars: [grammar],
  loadTooling: async () => (await import('./toolchain.ts')).tooling,
};
