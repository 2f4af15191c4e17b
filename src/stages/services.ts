import type { Coder } from '../domain/coder.ts';
import type { McpServer } from '../domain/mcp.ts';
import type { WebSearch } from '../integrations/searxng.ts';
import type { Sonar } from '../integrations/sonar/sonar.ts';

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
