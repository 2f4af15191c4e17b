import { passed } from '../../../core/task/outcome.ts';
import type { Method } from '../method.ts';

export const speed: Method<'speed'> = {
  reproduce: async () => passed({ status: 'untestable', reason: 'Not built yet.' }),
  violations: async () => [],
  confirm: async () => ({ status: 'unproven', reason: 'Not built yet.' }),
};
