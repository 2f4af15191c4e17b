import { NOT_CHECKED } from '../../../messages/check-run.ts';
import type { OpenHead } from '../../../store/open-checks.ts';
import { isPermanent, OutOfReach } from '../api/faults.ts';
import type { GitHubDeps } from '../parts.ts';
import { ensureGates } from '../publish/check-runs.ts';
import { Publisher } from '../publish/publisher.ts';

/** Concludes checks that no task will: their request was dropped, or their commit is no longer the head. */
export async function concludeOrphan(head: OpenHead, parts: GitHubDeps): Promise<void> {
  try {
    const address = { installationId: Number(head.accountId), repositoryId: Number(head.repositoryId) };
    const publisher = new Publisher(await parts.app.repository(address), parts);
    await ensureGates(publisher, head.sha, { status: 'completed', conclusion: 'cancelled', output: NOT_CHECKED });
  } catch (error) {
    // A suspension ends, and a removal purges the record.
    if (error instanceof OutOfReach) return;
    if (!isPermanent(error)) throw error;
    parts.log.warn({ err: error, thread: head.thread }, 'GitHub refused to conclude a check');
  }
  await parts.store.openChecks.remove(head);
}
