import type { Download } from '../../../core/task/attachment.ts';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';
import type { Origin } from '../threads/origin.ts';
import { signedLink } from './addresses.ts';
import { download } from './download.ts';

/** Where a task's text was written. */
export interface Place extends Pick<Origin, 'number' | 'issue' | 'pull'> {
  readonly repository: Pick<Repository, 'api' | 'ref'>;
  readonly webUrl: string;
}

/**
 * A private upload is refused even to the App's token, but the HTML of the text that shows it has a signed link. Such a
 * link lasts only minutes, so it is looked up for each upload and used at once.
 */
export async function fetchAttachment(address: string, place: Place, signal: AbortSignal): Promise<Download> {
  const url = URL.parse(address);
  if (!url) return { unread: { cause: 'elsewhere' } };
  const direct = await download(url, place.webUrl, signal);
  if ('bytes' in direct || direct.unread.cause !== 'missing') return direct;
  for (const list of listings(place)) {
    signal.throwIfAborted();
    const html = (await orNull(list(), 404, 410))?.map(({ body_html }) => body_html).join('\n');
    const link = signedLink(html ?? '', url, place.webUrl);
    if (link) return download(link, place.webUrl, signal);
  }
  return direct;
}

type Listing = () => Promise<readonly { readonly body_html?: string | null | undefined }[]>;

/** The likeliest first, since each costs a request. */
function listings({ repository: { api, ref }, number, issue, pull }: Place): Listing[] {
  const rendered = { ...ref, mediaType: { format: 'full' } };
  const page = { ...rendered, per_page: 100 };
  const onIssues = [...new Set([number, issue ?? number])].flatMap((issue_number): Listing[] => [
    async () => [(await api.issues.get({ ...rendered, issue_number })).data],
    () => api.paginate(api.issues.listComments, { ...page, issue_number }),
  ]);
  if (!pull) return onIssues;
  return [
    ...onIssues,
    () => api.paginate(api.pulls.listReviews, { ...page, pull_number: pull.number }),
    () => api.paginate(api.pulls.listReviewComments, { ...page, pull_number: pull.number }),
  ];
}
