import type { Environment } from '../config/environment.ts';
import { sonarQube } from '../features/sonar/sonar.ts';
import { searxng } from '../stages/search/searxng.ts';
import type { Services } from '../stages/services.ts';

export function createServices({ searxngUrl, sonar, coder }: Environment, secrets: readonly string[]): Services {
  return {
    secrets,
    coder: coder ?? undefined,
    webSearch: searxngUrl ? searxng(searxngUrl) : undefined,
    sonar: sonar ? sonarQube({ ...sonar, hostEnv: process.env }) : undefined,
  };
}
