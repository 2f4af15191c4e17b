import type { TokenCounts } from '../dialect.ts';

export type Body = Readonly<Record<string, unknown>>;

/** What the gateway must know of one API for calling a model. */
export interface Wire {
  /** The path as an agent asks for it. Where it has a group, that names the model. */
  readonly route: RegExp;
  /** Where the call goes, given the endpoint's URL and the model's id. */
  target(url: string, id: string, asked: URL): { readonly url: string; readonly path: string };
  /** The header that takes the key, where that is not the endpoint's usual one. */
  readonly keyHeader: string | null;
  /** The agent's headers that are passed on. */
  readonly headers: readonly string[];
  /** The fields that are passed on. An unknown one might reroute the call, so it is dropped. */
  readonly fields: readonly string[];
  /** Whether the agent itself runs this tool, and the provider does not. */
  isLocalTool(tool: Body): boolean;
  /** What to add to a request, so that its answer tells the usage. */
  askForUsage?(body: Body): Body;
  /** What one event, or a whole answer, says of the usage. Counts run from the start of the answer. */
  tokens(event: unknown): TokenCounts | null;
}
