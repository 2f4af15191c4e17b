import type { Readiness } from '../../store/readiness-types.ts';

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
export interface Dashboard {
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
