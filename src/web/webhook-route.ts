import type { WebhookDelivery, WebhookResult } from './ports.ts';
import type { Route, WebRequest, WebResponse } from './route.ts';

export const WEBHOOK_PATH = '/api/github/webhooks';
/** GitHub sends nothing larger. */
export const MAX_WEBHOOK_BYTES = 25 * 1024 * 1024;

const STATUS: Readonly<Record<WebhookResult, number>> = {
  accepted: 202,
  'bad-signature': 401,
  malformed: 400,
  'not-ready': 503,
};

/** Anyone can post here, so the answer is a status and nothing more. */
export function webhookRoute(receive: (delivery: WebhookDelivery) => Promise<WebhookResult>): Route {
  return {
    method: 'POST',
    path: WEBHOOK_PATH,
    async handle(request: WebRequest): Promise<WebResponse> {
      const id = header(request, 'x-github-delivery');
      const event = header(request, 'x-github-event');
      const body = await request.body(MAX_WEBHOOK_BYTES);
      if (!isName(id) || !isName(event)) return { status: STATUS.malformed };
      return { status: STATUS[await receive({ id, event, signature: header(request, 'x-hub-signature-256'), body })] };
    },
  };
}

function header({ headers }: WebRequest, name: string): string | undefined {
  const value = headers[name];
  return typeof value === 'string' ? value : undefined;
}

/** The signature does not cover headers, and these two are stored and logged. */
function isName(value: string | undefined): value is string {
  return value !== undefined && /^[\w.:-]{1,100}$/.test(value);
}
