import { passed } from '../../../core/task/outcome.ts';
import type { Method } from '../method.ts';

export const upgrade: Method<'upgrade'> = {
  reproduce: async () => passed({ status: 'untestable', reason: 'Not built yet.' }),
  violations: async () => [],
  confirm: async () => ({ status: 'unproven', reason: 'Not built yet.' }),
};
