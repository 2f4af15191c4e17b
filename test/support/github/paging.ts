import { Counted, Reply } from './basics.ts';

/** Adds the default status to a route's result, and cuts a list down to the page that was asked for. */
export function toReply(result, method, url) {
  if (result instanceof Reply) return result;
  if (method !== 'GET') return new Reply(method === 'POST' ? 201 : 200, result);
  const items = result instanceof Counted ? result.items : result;
  if (!Array.isArray(items)) return new Reply(200, result);

  const size = Math.min(Number(url.searchParams.get('per_page')) || 30, 100);
  const page = Number(url.searchParams.get('page')) || 1;
  const last = Math.ceil(items.length / size);
  const link = (number, rel) =>
    `<${url.origin}${url.pathname}?${new URLSearchParams({ ...Object.fromEntries(url.searchParams), page: number })}>; rel="${rel}"`;
  const shown = items.slice((page - 1) * size, page * size);
  const body = result instanceof Counted ? { total_count: items.length, ...result.more, [result.key]: shown } : shown;
  return new Reply(200, body, page < last ? { link: `${link(page + 1, 'next')}, ${link(last, 'last')}` } : {});
}
