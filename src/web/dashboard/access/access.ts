import type { Html } from '../../html.ts';
import { type Actor, type Click, DASHBOARD_PATH } from '../../ports.ts';
import type { Route, WebRequest, WebResponse } from '../../route.ts';

export const SIGN_IN_PATH = `${DASHBOARD_PATH}/sign-in`;
/** An action: post to it with `formField`. */
export const SIGN_OUT_PATH = `${DASHBOARD_PATH}/sign-out`;
export const CALLBACK_PATH = `${DASHBOARD_PATH}/callback`;
/** Takes `repository`, `from` and `to`. */
export const AUDIT_PATH = `${DASHBOARD_PATH}/audit.jsonl`;

export interface Viewer extends Actor {
  /** The repositories that they may see and act on. Null for the operator, who has all. */
  readonly repositoryIds: readonly string[] | null;
}

export function canSee({ repositoryIds }: Viewer, repositoryId: string): boolean {
  return repositoryIds === null || repositoryIds.includes(repositoryId);
}

export interface PageRequest extends WebRequest {
  readonly viewer: Viewer;
  /** Hidden inputs, which every form that posts to an action must hold. */
  readonly formField: Html;
}

export interface ActionRequest extends PageRequest {
  /** Its line ends are LF, and it holds no NUL. */
  readonly form: URLSearchParams;
  readonly click: Click;
  /** Asks GitHub afresh. An action on a repository must pass this, and not only `canSee`. */
  mayChange(repositoryId: string): Promise<boolean>;
}

export interface Access {
  /** Signing in and out, and the audit export. */
  readonly routes: readonly Route[];
  /** A GET route. A stranger is sent to sign in, and back here afterwards. */
  page(path: string, handle: (request: PageRequest) => Promise<WebResponse>): Route;
  /** A POST route, which only a form on one of the viewer's own pages reaches. */
  action(path: string, handle: (request: ActionRequest) => Promise<WebResponse>): Route;
}
