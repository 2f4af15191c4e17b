import { oneLine } from '../lib/format.ts';

export const DASHBOARD_PATH = '/dashboard';
export const REPOSITORIES_PATH = `${DASHBOARD_PATH}/repositories`;
export const INSIGHTS_PATH = `${DASHBOARD_PATH}/insights`;
export const IGNORED_PATH = `${DASHBOARD_PATH}/ignored`;
export const NEEDS_PATH = `${DASHBOARD_PATH}/needs-you`;
export const REQUESTS_PATH = `${DASHBOARD_PATH}/requests`;
export const AUDIT_PATH = `${DASHBOARD_PATH}/audit.jsonl`;
export const PAUSE_PATH = `${DASHBOARD_PATH}/pause`;
export const RESUME_PATH = `${DASHBOARD_PATH}/resume`;
export const SIGN_IN_PATH = `${DASHBOARD_PATH}/sign-in`;
export const SIGN_OUT_PATH = `${DASHBOARD_PATH}/sign-out`;
export const OAUTH_CALLBACK_PATH = `${DASHBOARD_PATH}/callback`;

export const MAX_SEARCH_LENGTH = 200;

export function taskPath(taskId: string): string {
  return `${DASHBOARD_PATH}/tasks/${encodeURIComponent(taskId)}`;
}

export function withdrawPath(requestId: number): string {
  return `${REQUESTS_PATH}/${requestId}/stop`;
}

export function repositoryPath(repositoryId: string): string {
  return `${REPOSITORIES_PATH}/${encodeURIComponent(repositoryId)}`;
}

/** Parameters without a value are left out. */
export function withQuery(path: string, query: Readonly<Record<string, string | number | null | undefined>>): string {
  const pairs = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, String(value)]] : [],
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** People type, edit and bookmark URLs, so the `…Param` functions treat an invalid parameter as absent. */
export function textParam(url: URL, name: string): string | undefined {
  return oneLine((url.searchParams.get(name) ?? '').slice(0, MAX_SEARCH_LENGTH)) || undefined;
}

export function choiceParam<Choice extends string>(
  url: URL,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  const text = textParam(url, name)?.toLowerCase();
  return choices.find((choice) => choice === text);
}

/** Pages are numbered from 1. */
export function pageParam(url: URL): number {
  return Number(/^[1-9]\d{0,5}$/.exec(textParam(url, 'page') ?? '')?.[0] ?? 1);
}
