// A fake of SearXNG's JSON API.
import { listen, sendJson } from './http.ts';

/** `results` is what every query finds. Set `answer` to a request handler to misbehave. */
export async function startSearxng(results = []) {
  const searxng = { results, queries: [], requests: [], answer: undefined };
  const server = await listen((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    searxng.requests.push(request);
    searxng.queries.push(searchParams.get('q'));
    if (searxng.answer) return searxng.answer(request, response);
    if (!pathname.endsWith('/search') || searchParams.get('format') !== 'json') return sendJson(response, 404, {});
    sendJson(response, 200, { query: searchParams.get('q'), results: searxng.results, unresponsive_engines: [] });
  });
  return Object.assign(searxng, server);
}

export type Searxng = Awaited<ReturnType<typeof startSearxng>>;
