/** A newly registered App. GitHub hands these credentials over once and never again. */
export interface Registration {
  readonly id: number;
  readonly name: string;
  /** The App's public page. */
  readonly url: string;
  /** PEM. */
  readonly privateKey: string;
  /** Null when GitHub made none, which leaves the operator to set one. */
  readonly webhookSecret: string | null;
  /** With these, maintainers can sign in to the dashboard. */
  readonly oauth?: { readonly clientId: string; readonly clientSecret: string };
}
