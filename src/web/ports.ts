// The contract between the web server and the GitHub host, which implements these interfaces. src/app connects the two.

import type { Actor, AuditEntry } from '../store/audit.ts';
import type { QueuedRequest } from '../store/queued-requests.ts';
import type { Readiness } from '../store/readiness.ts';
import { taskPath } from './urls.ts';

export type { Actor, AuditEntry };

/** The link that a host puts in its comments. Null when the dashboard has no public address. */
export function taskUrl(publicUrl: string | null, taskId: string): string | null {
  return publicUrl && publicUrl + taskPath(taskId);
}

export const OPERATOR: Actor = { name: 'operator', isOperator: true };

/** One press of a button. */
export interface Click {
  readonly actor: Actor;
  /** A form that is submitted twice has the same id both times. */
  readonly id: string;
}

/** A task as a page showed it. A button does nothing once the task has stopped again, or has a successor. */
export interface SeenState {
  readonly taskId: string;
  readonly stops: number;
}

/** Whether an action succeeded, with a sentence to show to the person. */
export interface ActionResult {
  readonly ok: boolean;
  readonly message: string;
}

export interface KnownRepository {
  readonly id: string;
  /** As `owner/name`. */
  readonly name: string;
  /** Its page on GitHub. An issue or a pull request is at `/issues/<number>` below it. */
  readonly url: string;
}

export interface StoredReadiness {
  /** Null before the first check ends. */
  readonly last: { readonly readiness: Readiness; readonly at: Date } | null;
  /** A check is queued or running. */
  readonly isChecking: boolean;
}

/** What the dashboard needs from the host. Callers first check that the actor has access to the repository. */
export interface DashboardHost {
  /** Acts like `/agent retry [guidance]` on the task's thread, and writes an audit entry. */
  retry(seen: SeenState, guidance: string | null, click: Click): Promise<ActionResult>;
  /** Acts like `/agent approve` on a plan, a push or an unproven change, and writes an audit entry. */
  approve(seen: SeenState, click: Click): Promise<ActionResult>;
  /** Drops one request, and writes an audit entry. Returns false if it no longer waits. */
  withdraw(request: QueuedRequest, click: Click): Promise<boolean>;
  /** Acts like `/agent stop`, and writes an audit entry. On a question, it stops only that question. */
  stop(taskId: string, click: Click): Promise<ActionResult>;
  /** Acts like `/agent doctor` without posting a comment, and writes an audit entry. */
  checkReadiness(repositoryId: string, click: Click): Promise<ActionResult>;
  /** Checks whether the actor may use `/agent remember` and `/agent forget` in the repository. */
  mayChangeLessons(repositoryId: string, actor: Actor): Promise<ActionResult>;
  readiness(repositoryId: string): Promise<StoredReadiness>;
  /** Asks GitHub for the App's repositories, unless that was just done. Returns a notice if the list may be incomplete. */
  refreshRepositories(): Promise<ActionResult | null>;
  /** Returns the repositories sorted by name. Null selects all. */
  repositories(ids: readonly string[] | null): Promise<KnownRepository[]>;
  record(entry: AuditEntry): Promise<void>;
}

/** One attempt at signing in with GitHub. */
export interface OAuthAttempt {
  /** Where GitHub sends the browser back to. */
  readonly callbackUrl: string;
  /** PKCE's secret. GitHub gets its hash first, and the secret itself only with the code. */
  readonly verifier: string;
}

export type SignInResult =
  | { readonly status: 'known'; readonly login: string; readonly repositoryIds: readonly string[] }
  | { readonly status: 'refused'; readonly reason: string };

/** Identifies people on GitHub and checks their write access. A call rejects when GitHub does not answer. */
export interface Maintainers {
  /** Null when the App has no client id. */
  readonly signIn: {
    url(authorisation: OAuthAttempt, state: string): string;
    /** Exchanges the single-use code that the browser came back with. The person's access token is not kept. */
    identify(authorisation: OAuthAttempt, code: string): Promise<SignInResult>;
  } | null;
  /** Returns those of the repositories that the person can write to now. */
  writable(login: string, repositoryIds: readonly string[]): Promise<string[]>;
}

/** A newly registered App. GitHub returns these credentials only once. */
export interface AppRegistration {
  readonly id: number;
  readonly name: string;
  /** The App's public page. */
  readonly url: string;
  /** PEM. */
  readonly privateKey: string;
  /** Null when GitHub created none. The operator must then set one. */
  readonly webhookSecret: string | null;
  /** With these, maintainers can sign in to the dashboard. */
  readonly oauth?: { readonly clientId: string; readonly clientSecret: string };
}

export interface WebhookDelivery {
  readonly id: string;
  readonly event: string;
  readonly signature: string | undefined;
  /** The exact bytes that were signed. */
  readonly body: Buffer;
}

export type WebhookResult = 'accepted' | 'bad-signature' | 'malformed' | 'not-ready';

/** Whether a process can do its work now. */
export interface Health {
  /** Null when the database does not answer. */
  readonly isPaused: boolean | null;
  /** The free space in the data folder. Null for a process that has no such folder. */
  readonly freeBytes: number | null;
  /** Each problem with its remedy. `/readyz` shows them to anyone, under this name. */
  readonly faults: Readonly<Partial<Record<'database' | 'disk' | 'app', string>>>;
}
