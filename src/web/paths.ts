export const DASHBOARD_PATH = '/dashboard';
export const REPOSITORIES_PATH = `${DASHBOARD_PATH}/repositories`;
export const INSIGHTS_PATH = `${DASHBOARD_PATH}/insights`;
export const AUDIT_PATH = `${DASHBOARD_PATH}/audit.jsonl`;
export const PAUSE_PATH = `${DASHBOARD_PATH}/pause`;
export const RESUME_PATH = `${DASHBOARD_PATH}/resume`;
export const SIGN_IN_PATH = `${DASHBOARD_PATH}/sign-in`;
export const SIGN_OUT_PATH = `${DASHBOARD_PATH}/sign-out`;
export const OAUTH_CALLBACK_PATH = `${DASHBOARD_PATH}/callback`;

export function taskPath(taskId: string): string {
  return `${DASHBOARD_PATH}/tasks/${encodeURIComponent(taskId)}`;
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
