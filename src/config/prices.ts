import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { claudeVersion } from './claude.ts';
import type { Endpoint } from './endpoints.ts';

/** Makers whose models cannot be run locally, so an unknown endpoint that serves one is a gateway to them. */
const HOSTED_ONLY_MAKERS = ['openai', 'anthropic', 'google', 'x-ai'];
/** At these providers the customer names a deployment, so the name does not reveal the model's window. */
const NAMED_DEPLOYMENT_PROVIDERS = ['azure', 'databricks', 'modal'];
const OPEN_WEIGHTS = /gpt-oss|gemma/i;
const BEDROCK_ID = /^([\w-]+\.)?anthropic\.claude-/;
const CLOUD_PROVIDERS = { bedrock: 'aws', vertex: 'google' };
/** Outside its global location, Vertex charges a tenth more for newer Claude models. The catalogue leaves that out. */
const VERTEX_REGIONAL = { sinceVersion: 4.5, factor: 1.1 };

/** The operator's own figures, in dollars per million tokens. */
export interface FixedPrice {
  readonly input: number;
  readonly cached: number;
  /** Defaults to the price of input. */
  readonly cacheWrite?: number | undefined;
  readonly output: number;
}

/** Names an entry of the price catalogue, whose rates depend on the date and on the size of the prompt. */
export interface ListedPrice {
  readonly provider: string;
  readonly model: string;
  /** Multiplies the catalogue's rates. */
  readonly factor?: number;
}

export type Price = FixedPrice | ListedPrice;

export interface Listing {
  readonly price: ListedPrice;
  readonly contextWindow: number | undefined;
}

/**
 * Looks a model up in the bundled price catalogue. A window is returned only at a provider's own address,
 * since any other server may run anything under a well-known name.
 */
export function findListing(id: string, { url, cloud }: Endpoint): Listing | null {
  const host = findProvider(cloud ? { providerId: CLOUD_PROVIDERS[cloud.type] } : { providerApiUrl: url });
  const name = (
    host ? id.replace(/^(models|arn:[^/]*)\/|@(\d+|default)$/, '') : id.slice(id.lastIndexOf('/') + 1)
  ).toLowerCase();
  const provider = host?.id ?? hostedOnlyMaker(name);
  const found = provider && calcPrice({}, name, { providerId: provider });
  if (!found) return null;
  const hasWindow = host && !NAMED_DEPLOYMENT_PROVIDERS.includes(host.id);
  const isRegional = cloud?.type === 'vertex' && cloud.region !== 'global';
  const costsMore = isRegional && (claudeVersion(name) ?? 0) >= VERTEX_REGIONAL.sinceVersion;
  const price = { provider, model: name, ...(costsMore && { factor: VERTEX_REGIONAL.factor }) };
  return { price, contextWindow: hasWindow ? found.model.context_window : undefined };
}

function hostedOnlyMaker(name: string): string | null {
  if (BEDROCK_ID.test(name)) return CLOUD_PROVIDERS.bedrock;
  const maker = findProvider({ modelId: name });
  return maker && HOSTED_ONLY_MAKERS.includes(maker.id) && !OPEN_WEIGHTS.test(name) ? maker.id : null;
}
