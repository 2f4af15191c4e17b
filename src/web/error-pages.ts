import type { MiddlewareHandler } from 'hono';
import { html, renderPage } from './html.ts';

type Explanation = readonly [title: string, advice: string];

const REFUSED: Explanation = ['The request was refused', 'Go back, and try again.'];
const EXPLANATIONS: Readonly<Record<number, Explanation>> = {
  404: ['Not found', 'There is nothing at this address.'],
  405: ['This address is not a page', 'It takes only a form, or a request from a program. Nothing was done.'],
  413: ['The form is too large', 'Nothing was done. Go back, and shorten the text.'],
  500: [
    'Something went wrong',
    "Redgreen could not finish the request. Try again in a moment. The operator can find the cause in the server's log.",
  ],
  503: [
    'Redgreen is unavailable',
    'It cannot reach its database, or it is starting or stopping. Try again in a moment.',
  ],
};

/** Gives a browser a whole page for an error that has no body, or only text. A program gets the error as it is. */
export const errorPages: MiddlewareHandler = async (c, next) => {
  await next();
  if (c.res.status < 400 || !c.req.header('accept')?.includes('text/html')) return;
  const { status, headers } = c.res;
  if (!(headers.get('content-type') ?? 'text/plain').startsWith('text/plain')) return;
  const [title, advice] = EXPLANATIONS[status] ?? REFUSED;
  const content = html`
    <p class="lead">${(await c.res.text()) || advice}</p><a class="button" href="/">Go to the first page</a>`;
  c.res = renderPage({ title, status, content });
};
