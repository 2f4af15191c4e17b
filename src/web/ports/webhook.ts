export interface WebhookDelivery {
  readonly id: string;
  readonly event: string;
  readonly signature: string | undefined;
  /** The very bytes that were signed. */
  readonly body: Buffer;
}

export type Receipt = 'accepted' | 'bad-signature' | 'malformed' | 'not-ready';
