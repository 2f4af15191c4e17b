import { createHmac } from 'node:crypto';
import type { Repo } from '../../test/support/story/repo.ts';
import type { Story } from '../../test/support/story/story.ts';

const ACCOUNTS = 4;
const ISSUES_PER_ACCOUNT = 5;

/** A webhook without its id, which the signature does not cover. */
export interface SignedDelivery {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** The webhooks that `act` causes on each of some issues in several accounts, held back from the product. */
export function signedDeliveries(
  { github }: Story,
  act: (issue: ReturnType<Repo['openIssue']>) => unknown,
): SignedDelivery[] {
  const { hooks } = github;
  const issues = Array.from({ length: ACCOUNTS }, () => github.createRepo({ repo: 'shell' })).flatMap((repo) =>
    Array.from({ length: ISSUES_PER_ACCOUNT }, () => repo.openIssue()),
  );
  return hooks
    .capture(() => issues.map(act))
    .map(({ event, payload }) => {
      const body = JSON.stringify(payload);
      const signature = `sha256=${createHmac('sha256', hooks.secret).update(body).digest('hex')}`;
      const headers = { 'content-type': 'application/json', 'x-github-event': event, 'x-hub-signature-256': signature };
      return { headers, body };
    });
}
