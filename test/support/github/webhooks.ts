// Signed deliveries and their log. As on GitHub, a failed one is not retried unless someone asks.
import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { APP, nextId, now } from './basics.ts';
import { webhookMismatches } from './schemas/webhooks.ts';

export class Webhooks {
  secret = randomBytes(20).toString('hex');
  target; // The product's address; set once it has a port.
  log = [];
  /** Where payloads departed from GitHub's schemas. */
  mismatches = [];
  /** A function of `(message, options)` that replaces in-order delivery. */
  transport;
  #held;
  #line = Promise.resolve();

  emit(event, payload) {
    this.mismatches.push(...webhookMismatches(event, payload));
    const message = { guid: randomUUID(), event, payload };
    if (this.#held) this.#held.push(message);
    else this.enqueue(message);
  }

  enqueue(message, options) {
    if (this.transport) this.transport(message, options);
    else this.#line = this.#line.then(() => this.deliver(message, options));
  }

  /** Resolves when everything emitted so far was delivered, or failed to be. */
  drained = () => this.#line;

  /** Holds back the webhooks that `act` causes, and returns them for the caller to deliver. */
  capture(act) {
    const messages = [];
    this.#held = messages;
    try {
      act();
    } finally {
      this.#held = undefined;
    }
    return messages;
  }

  /** A delivery that `isLost` never reaches the product, and is logged as failed. */
  async deliver(message, { redelivery = false, isLost = false } = {}) {
    const status = isLost ? 502 : await this.post(message, this.secret);
    this.log.push({ ...message, id: 2n ** 61n + BigInt(nextId()), status, redelivery, at: now() });
    return status;
  }

  /** Sends without logging, signed with `secret` if there is one. Returns the HTTP status. */
  async post({ guid, event, payload }, secret) {
    // The same data can be written as other bytes than JavaScript's, and the signature covers the bytes.
    const body = JSON.stringify(payload).replaceAll('\u2028', String.raw`\u2028`);
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'GitHub-Hookshot/stand-in',
      'x-github-event': event,
      'x-github-delivery': guid,
      'x-github-hook-id': '1',
      'x-github-hook-installation-target-type': 'integration',
      'x-github-hook-installation-target-id': String(APP.id),
      ...(secret && { 'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}` }),
    };
    try {
      const response = await fetch(this.target, { method: 'POST', headers, body, signal: AbortSignal.timeout(10_000) });
      await response.arrayBuffer();
      return response.status;
    } catch {
      return 502;
    }
  }
}
