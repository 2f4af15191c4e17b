// The server's part in `redgreen selftest`. It answers on GitHub, so the answer proves the whole way of a webhook,
// through any proxy, the signature check, the database and a worker, to a command that may run on another machine.
import { z } from 'zod';
import type { EventContext } from '../context.ts';

export const SELFTEST_CHECK = 'agent/selftest';

const pressSchema = z.object({
  action: z.enum(['rerequested', 'requested_action']),
  check_run: z.object({ name: z.string().startsWith(SELFTEST_CHECK), head_sha: z.string() }),
});
export type Press = z.infer<typeof pressSchema>['action'];

type Handler = (context: EventContext, payload: unknown, deliveryId: string) => Promise<void>;

/** The name of the check run with which the server says that it heard of a press. */
export function answerName(press: Press): string {
  return `${SELFTEST_CHECK}-${press === 'rerequested' ? 'rerun' : 'retry'}-received`;
}

/** Answers a press on the self-test's check, which starts no work, and passes any other press to `handle`. */
export function orSelftest(handle: Handler): Handler {
  return async (context, payload, deliveryId) => {
    const press = pressSchema.safeParse(payload).data;
    if (!press) return handle(context, payload, deliveryId);
    const { api, ref } = await context.repository();
    const [name, sha] = [answerName(press.action), press.check_run.head_sha];
    await api.checks.create({ ...ref, name, head_sha: sha, conclusion: 'success' });
  };
}
