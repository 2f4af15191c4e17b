/** One try at signing in with GitHub. */
export interface Authorisation {
  /** Where GitHub sends the browser back to. */
  readonly callbackUrl: string;
  /** PKCE's secret. GitHub is shown its hash first, and itself only with the code. */
  readonly verifier: string;
}

export type Identification =
  | { readonly status: 'known'; readonly login: string; readonly repositoryIds: readonly string[] }
  | { readonly status: 'refused'; readonly reason: string };

/** Who people are on GitHub, and what they may write to. A call rejects when GitHub gives no answer. */
export interface Maintainers {
  /** Null when the App has no client id. */
  readonly signIn: {
    url(authorisation: Authorisation, state: string): string;
    /** Spends the code that the browser came back with. The person's own token goes no further. */
    identify(authorisation: Authorisation, code: string): Promise<Identification>;
  } | null;
  /** Those of the repositories that the person may write to just now. */
  writable(login: string, repositoryIds: readonly string[]): Promise<string[]>;
}
