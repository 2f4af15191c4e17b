import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Diagnostic } from '../../languages/project.ts';
import { basic, getJson, type Service, ServiceError, send } from '../../lib/http.ts';

const REQUEST_MS = 30_000;
const CLEAN_UP_MS = 3000;
const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
const PAGE_SIZE = 500;
/** The server refuses to page any further. */
const MAX_RESULTS = 10_000;
/** The server is indexing or restarting, perhaps behind a reverse proxy. */
const BUSY_STATUSES = [502, 503, 504];
const TOKEN_REMEDY = 'SONAR_TOKEN must be a user token, of a user who may create, analyse and browse private projects.';
const REMEDIES: Readonly<Record<number, string>> = {
  400: 'SONAR_HOST_URL must name a SonarQube of version 9.9 or later. SonarQube Cloud is not supported.',
  401: TOKEN_REMEDY,
  403: TOKEN_REMEDY,
};

export interface PollPolicy {
  readonly pollMs: number;
  readonly waitMs: number;
}

export interface QualityGate {
  /** `NONE` when the project has no gate. */
  readonly status: 'OK' | 'WARN' | 'ERROR' | 'NONE';
  /** Each as "new_violations is 2, and the limit is 0". */
  readonly failedConditions: readonly string[];
}

const taskSchema = z.object({ task: z.object({ status: z.string(), analysisId: z.string().optional() }) });
const gateSchema = z.object({
  projectStatus: z.object({
    status: z.enum(['OK', 'WARN', 'ERROR', 'NONE']),
    conditions: z
      .array(
        z.object({
          status: z.string(),
          metricKey: z.string(),
          actualValue: z.string().default('unknown'),
          errorThreshold: z.string().default('unknown'),
        }),
      )
      .default([]),
  }),
});
const issueSchema = z.object({ component: z.string(), line: z.int().default(1), message: z.string().default('') });
const pageSchema = z.object({
  paging: z.object({ total: z.number() }),
  issues: z.array(issueSchema.extend({ rule: z.string() })),
});
const hotspotsSchema = z.object({ hotspots: z.array(issueSchema.extend({ ruleKey: z.string() })) });
const projectSchema = z.object({ visibility: z.string().optional() });
const createdSchema = z.object({ project: projectSchema });
const shownSchema = z.object({ component: projectSchema });
const projectsSchema = z.object({
  paging: z.object({ total: z.number() }),
  components: z.array(z.object({ key: z.string() })),
});

/** SonarQube's Web API, for as long as one signal lasts. Every method rejects with a ServiceError. */
export class SonarApi {
  readonly #service: Service;
  readonly #pollPolicy: PollPolicy;
  readonly #signal: AbortSignal;

  constructor({ url, token }: { url: string; token: string }, pollPolicy: PollPolicy, signal: AbortSignal) {
    const authorization = basic(token, '');
    this.#service = { name: 'SonarQube', url, authorization, timeoutMs: REQUEST_MS, maxBytes: MAX_ANSWER_BYTES };
    this.#pollPolicy = pollPolicy;
    this.#signal = signal;
  }

  /** Call this first: a project that an upload creates gets the server's default visibility, normally public. */
  async createPrivateProject(project: string): Promise<void> {
    const query = { project, name: project, visibility: 'private' };
    const call = { method: 'POST', path: 'api/projects/create', query, signal: this.#signal } as const;
    const created = await getJson(this.#service, call, createdSchema).catch(withRemedy);
    if (created.project.visibility === 'private') return;
    throw new ServiceError(
      'SonarQube did not make the scratch project private, so no code was uploaded. Its operator must allow private projects, or unset SONAR_HOST_URL and SONAR_TOKEN.',
    );
  }

  /** The keys of the projects that the token may browse and whose name contains the text. */
  async projectsNamed(text: string): Promise<string[]> {
    const found: string[] = [];
    for (let page = 1; ; page += 1) {
      const query = { qualifiers: 'TRK', q: text, p: String(page), ps: String(PAGE_SIZE) };
      const { components, paging } = await this.#get('api/components/search', query, projectsSchema);
      found.push(...components.map(({ key }) => key));
      if (components.length === 0 || found.length >= Math.min(paging.total, MAX_RESULTS)) return found;
    }
  }

  /** False if the project is public and the server refuses to change that. */
  async makePrivate(project: string): Promise<boolean> {
    try {
      const { component } = await this.#get('api/components/show', { component: project }, shownSchema);
      if (component.visibility === 'private') return true;
      const query = { project, visibility: 'private' };
      await send(this.#service, {
        method: 'POST',
        path: 'api/projects/update_visibility',
        query,
        signal: this.#signal,
      });
      return true;
    } catch (error) {
      if (!(error instanceof ServiceError) || !error.status || error.status >= 500) throw error;
      // A 404 counts as success: the project was deleted after it was listed.
      return error.status === 404;
    }
  }

  /** Waits until the server has processed an upload, and returns the id of the analysis. */
  async analysisOf(id: string): Promise<string> {
    const isOver = ({ task }: z.infer<typeof taskSchema>): boolean => !['PENDING', 'IN_PROGRESS'].includes(task.status);
    const { task } = await this.#get('api/ce/task', { id }, taskSchema, isOver);
    if (task.status === 'SUCCESS' && task.analysisId) return task.analysisId;
    throw new ServiceError(`SonarQube's analysis ended as ${task.status}, with no result.`);
  }

  async gate(analysisId: string): Promise<QualityGate> {
    const { projectStatus } = await this.#get('api/qualitygates/project_status', { analysisId }, gateSchema);
    const failedConditions = projectStatus.conditions
      .filter(({ status }) => status === 'ERROR')
      .map((it) => `${it.metricKey} is ${it.actualValue}, and the limit is ${it.errorThreshold}`);
    return { status: projectStatus.status, failedConditions };
  }

  async newIssues(project: string): Promise<Diagnostic[]> {
    // Send both names: `componentKeys` became `components` in 10.2, and a server ignores the one that it does not know.
    const filter = { components: project, componentKeys: project, resolved: 'false', inNewCodePeriod: 'true' };
    const found: Diagnostic[] = [];
    for (let page = 1; ; page += 1) {
      const query = { ...filter, p: String(page), ps: String(PAGE_SIZE) };
      const { issues, paging } = await this.#get('api/issues/search', query, pageSchema);
      found.push(...issues.map(({ component, ...issue }) => ({ ...issue, path: component.slice(project.length + 1) })));
      if (issues.length === 0 || found.length >= Math.min(paging.total, MAX_RESULTS)) return found;
    }
  }

  /** Returns the first page of the new security hotspots, which the search for issues leaves out. */
  async newHotspots(project: string): Promise<Diagnostic[]> {
    // `projectKey` became `project` in 10.2.
    const query = { project, projectKey: project, inNewCodePeriod: 'true', ps: String(PAGE_SIZE) };
    const { hotspots } = await this.#get('api/hotspots/search', query, hotspotsSchema);
    return hotspots.map(({ component, ruleKey, ...rest }) => ({
      ...rest,
      rule: ruleKey,
      path: component.slice(project.length + 1),
    }));
  }

  /** Uses its own timeout, so that it also works after the task's signal has aborted. */
  async deleteProject(project: string): Promise<void> {
    const signal = AbortSignal.timeout(CLEAN_UP_MS);
    await send(this.#service, { method: 'POST', path: 'api/projects/delete', query: { project }, signal });
  }

  /** Asks again while the answer is not final, or the server is busy. */
  async #get<T>(
    path: string,
    query: Record<string, string>,
    schema: z.ZodType<T>,
    isFinal: (answer: T) => boolean = () => true,
  ): Promise<T> {
    const { pollMs, waitMs } = this.#pollPolicy;
    const signal = this.#signal;
    for (const deadline = Date.now() + waitMs; Date.now() < deadline; await sleep(pollMs, null, { signal })) {
      const answer = await getJson(this.#service, { path, query, signal }, schema).catch(nullIfBusy);
      if (answer !== null && isFinal(answer)) return answer;
    }
    throw new ServiceError(`SonarQube had no result after ${waitMs / 1000} s.`);
  }
}

function nullIfBusy(error: unknown): null {
  return error instanceof ServiceError && BUSY_STATUSES.includes(error.status ?? 0) ? null : withRemedy(error);
}

function withRemedy(error: unknown): never {
  if (!(error instanceof ServiceError) || !REMEDIES[error.status ?? 0]) throw error;
  throw new ServiceError(`${error.message} ${REMEDIES[error.status ?? 0]}`, error.status);
}
