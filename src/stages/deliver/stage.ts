import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { DeliveryResult, Outcome } from '../../core/task/outcome.ts';

export const deliver = defineStage({ name: 'deliver', run });

async function run({ host, progress }: StageContext): Promise<Outcome<DeliveryResult>> {
  return host.deliver(await progress());
}
