import type { Readiness } from '../store/readiness-types.ts';

export const DASHBOARD_PATH = '/dashboard';

export function taskPath(taskId: string): string {
  return `${DASHBOARD_PATH}/tasks/${encodeURIComponent(taskId)}`;
}

/** Null when the dashboard has no public address. */
export function taskUrl(publicUrl: string | null, taskId: string): string | null {
  return publicUrl && publicUrl + taskPath(taskId);
}

/** Whoever is signed in to the dashboard. */
export interface Actor {
  /** A GitHub login, or `operator`. */
  readonly name: string;
  readonly isOperator: boolean;
}

export const OPERATOR: Actor = { name: 'operator', isOperator: true };

/** One press of a button. */
export interface Click {
  readonly actor: Actor;
  /** Equal when the same form is sent twice. */
  readonly id: string;
}

/** What an action came to, with a sentence for whoever asked. */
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
  /** A check is queued or under way. */
  readonly isChecking: boolean;
}

/** Something that a person did. */
export interface AuditEntry {
  readonly actor: Actor;
  readonly action:
    | 'sign-in'
    | 'sign-out'
    | 'request'
    | 'stop'
    | 'add-lesson'
    | 'edit-lesson'
    | 'delete-lesson'
    | 'promote-specialist'
    | 'archive-specialist'
    | 'pause'
    | 'resume';
  /** Without one, only the operator sees the entry. */
  readonly repositoryId?: string;
  readonly taskId?: string;
  readonly details?: Readonly<Record<string, string | number | null>>;
}

/** What the dashboard's pages ask of the rest. Callers see to it that the actor may touch the repository. */
export interface DashboardHost {
  /** As `/agent retry [guidance]` where the task was asked for. This and the next two record themselves. */
  retry(taskId: string, guidance: string | null, click: Click): Promise<ActionResult>;
  /** As `/agent stop`. */
  stop(taskId: string, click: Click): Promise<ActionResult>;
  /** As `/agent doctor`, with no comment. */
  checkReadiness(repositoryId: string, click: Click): Promise<ActionResult>;
  /** Whether the actor could give `/agent remember` and `/agent forget` there. */
  mayChangeLessons(repositoryId: string, actor: Actor): Promise<ActionResult>;
  readiness(repositoryId: string): Promise<StoredReadiness>;
  /** In order of name. Null asks for all. */
  repositories(ids: readonly string[] | null): Promise<KnownRepository[]>;
  record(entry: AuditEntry): Promise<void>;
}

/** One try at signing in with GitHub. */
export interface OAuthAttempt {
  /** Where GitHub sends the browser back to. */
  readonly callbackUrl: string;
  /** PKCE's secret. GitHub is shown its hash first, and itself only with the code. */
  readonly verifier: string;
}

export type SignInResult =
  | { readonly status: 'known'; readonly login: string; readonly repositoryIds: readonly string[] }
  | { readonly status: 'refused'; readonly reason: string };

/** Who people are on GitHub, and what they may write to. A call rejects when GitHub gives no answer. */
export interface Maintainers {
  /** Null when the App has no client id. */
  readonly signIn: {
    url(authorisation: OAuthAttempt, state: string): string;
    /** Spends the code that the browser came back with. The person's own token goes no further. */
    identify(authorisation: OAuthAttempt, code: string): Promise<SignInResult>;
  } | null;
  /** Those of the repositories that the person may write to just now. */
  writable(login: string, repositoryIds: readonly string[]): Promise<string[]>;
}

/** A newly registered App. GitHub hands these credentials over once and never again. */
export interface AppRegistration {
  readonly id: number;
  readonly name: string;
  /** The App's public page. */
  readonly url: string;
  /** PEM. */
  readonly privateKey: string;
  /** Null when GitHub made none, which leaves the operator to set one. */
  readonly webhookSecret: string | null;
  /** With these, maintainers can sign in to the dashboard. */
  readonly oauth?: { readonly clientId: string; readonly clientSecret: string };
}

export interface WebhookDelivery {
  readonly id: string;
  readonly event: string;
  readonly signature: string | undefined;
  /** The very bytes that were signed. */
  readonly body: Buffer;
}

export type WebhookResult = 'accepted' | 'bad-signature' | 'malformed' | 'not-ready';

/** Whether a process can do its work just now. */
export interface Health {
  /** Null when the database does not answer. */
  readonly isPaused: boolean | null;
  /** In the data folder. Null for a process that has none. */
  readonly freeBytes: number | null;
  /** What is wrong, each with its cure. Anyone may read these. */
  readonly faults: Readonly<Partial<Record<'database' | 'disk' | 'app', string>>>;
}
export type {
  AppRegistration as Registration,
  DashboardHost as Dashboard,
  OAuthAttempt as Authorisation,
  SignInResult as Identification,
  WebhookResult as Receipt,
}; // TEMPORARY
