// The checks that read the App's log of webhook deliveries.
import { WEBHOOK_PATH } from '../../../web/webhook-route.ts';
import { deliveriesSince, redeliver } from '../reconcile.ts';
import { ok, problem, REPORT_IT, type Result, waitFor, warning, within } from './checklist.ts';
import type { WithIssue } from './context.ts';

type Delivery = ReturnType<typeof deliveriesSince> extends AsyncIterable<infer Each> ? Each : never;

interface Delivered extends WithIssue {
  readonly delivery: Delivery;
}

/** Looks up the webhook about the self-test's issue. */
export async function checkDelivery(context: WithIssue): Promise<Result<Delivered>> {
  const { repository, issue, environment } = context;
  const delivery = await waitFor(context, async () => {
    // GitHub's own time is used, since this machine's clock may differ.
    const { data } = await repository.api.issues.get({ ...repository.ref, issue_number: issue });
    return findDelivery(context, data.created_at, ({ event, action, repository_id: id, redelivery }) => {
      return event === 'issues' && action === 'opened' && Number(id) === repository.repositoryId && !redelivery;
    });
  });
  if (!delivery) {
    const cure = `Tick "Active" under "Webhook" in the App's settings. If it is, GitHub may be late: try again.`;
    return problem(`GitHub logged no webhook about #${issue} ${within(context)}.`, cure);
  }
  const { status_code: code, status } = delivery;
  if (code < 200 || code >= 300) return problem(`GitHub could not deliver one (${status}).`, cureFor(code));
  const receiver = environment.webhookProxyUrl ? 'the channel in WEBHOOK_PROXY_URL' : "the App's address";
  return ok(`GitHub delivered one to ${receiver}, which answered ${code}.`, { ...context, delivery });
}

function cureFor(code: number): string {
  if (code === 401) return "Enter the server's WEBHOOK_SECRET as the webhook secret in the App's settings on GitHub.";
  if (code === 404 || code === 405) return `Make the App's webhook URL lead to the server's ${WEBHOOK_PATH}.`;
  if (code >= 300 && code < 500) return `Let GitHub post to ${WEBHOOK_PATH} with no redirect and no sign-in.`;
  return "Start `redgreen serve`, and check that GitHub can reach the App's webhook URL. If it cannot, use WEBHOOK_PROXY_URL.";
}

/** This is how the server catches up on what happened while it was stopped. */
export async function checkRedelivery(context: Delivered): Promise<Result> {
  const { id, guid, delivered_at: at } = context.delivery;
  await redeliver(context.app, id);
  const again = await waitFor(context, () =>
    findDelivery(context, at, (each) => each.guid === guid && each.redelivery),
  );
  if (again) return ok('GitHub sends a webhook again when the App asks.');
  return warning(`GitHub did not send a webhook again ${within(context)}, so missed ones may be lost.`, REPORT_IT);
}

async function findDelivery(
  { app }: WithIssue,
  since: string,
  isWanted: (delivery: Delivery) => boolean,
): Promise<Delivery | null> {
  for await (const delivery of deliveriesSince(app, Date.parse(since))) if (isWanted(delivery)) return delivery;
  return null;
}
