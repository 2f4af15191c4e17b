import type { Delivering, Outcome } from '../../core/task/outcome.ts';
import type { StageContext } from '../context.ts';

export async function deliver({ host, progress }: StageContext): Promise<Outcome<Delivering>> {
  return host.deliver(await progress());
}
