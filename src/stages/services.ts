import type { Coder } from '../features/external-coder/types.ts';
import type { McpServer } from '../features/mcp/types.ts';
import type { Sonar } from '../features/sonar/sonar.ts';
import type { WebSearch } from './search/searxng.ts';

/** What the operator has set up beside the model. */
export interface Services {
  /** The operator's own secrets, which no query and no commit may hold. */
  readonly secrets: readonly string[];
  readonly webSearch?: WebSearch;
  readonly sonar?: Sonar;
  /** Does the code stage in place of our own tool loop. */
  readonly coder?: Coder;
  readonly mcp?: readonly McpServer[];
}
