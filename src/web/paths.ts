import { DASHBOARD_PATH } from './ports.ts';

export const REPOSITORIES_PATH = `${DASHBOARD_PATH}/repositories`;
export const INSIGHTS_PATH = `${DASHBOARD_PATH}/insights`;
export const PAUSE_PATH = `${DASHBOARD_PATH}/pause`;
export const RESUME_PATH = `${DASHBOARD_PATH}/resume`;

export function repositoryPath(repositoryId: string): string {
  return `${REPOSITORIES_PATH}/${encodeURIComponent(repositoryId)}`;
}

/** Leaves out what has no value. */
export function withQuery(path: string, query: Readonly<Record<string, string | number | null | undefined>>): string {
  const pairs = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, String(value)]] : [],
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}
