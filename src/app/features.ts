// The one place that knows every stage and every feature.

import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';
import type { RunnerDeps } from '../core/runner/deps.ts';
import { documents } from '../features/documents/feature.ts';
import { document } from '../features/documents/stage.ts';
import { externalCoder } from '../features/external-coder/feature.ts';
import { guided } from '../features/guided/feature.ts';
import { learning, type RecallDeps, recallStage } from '../features/learning/feature.ts';
import { mcp } from '../features/mcp/feature.ts';
import { sonar } from '../features/sonar/feature.ts';
import { sonarQube } from '../features/sonar/sonar.ts';
import { vision } from '../features/vision/stage.ts';
import { webSearch } from '../features/web-search/feature.ts';
import { searxng } from '../features/web-search/searxng.ts';
import * as stages from '../stages/index.ts';

type Assembly = Pick<RunnerDeps, 'stages' | 'features'>;

/** Without the operator's settings, no feature uses an outside program or service. */
export function assemble(deps: RecallDeps, operator?: { environment: Environment; catalog: ModelCatalog }): Assembly {
  const { coder, sonar: sonarSettings, searxngUrl } = operator?.environment ?? {};
  // The order matters: an external coder takes the place of guided mode, and guided mode gets no MCP tools.
  const features = [
    learning(deps),
    documents,
    coder && externalCoder(coder),
    guided,
    sonarSettings && sonar(sonarQube({ ...sonarSettings, hostEnv: process.env })),
    searxngUrl && webSearch(searxng(searxngUrl)),
    mcp(operator?.catalog.mcp ?? []),
  ];
  return {
    stages: { ...stages, vision, document, recall: recallStage(deps) },
    features: features.flatMap((feature) => feature || []),
  };
}
