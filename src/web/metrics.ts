import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { ModelReply } from '../agent/model/types.ts';
import type { Monitor } from '../core/runner/deps.ts';
import { statusSchema } from '../core/task/state.ts';
import type { WorkCounts } from '../store/queue.ts';
import { QUEUES } from '../store/queue.ts';
import type { Health, WebhookResult } from './ports.ts';

const WEBHOOK_BUCKETS = [0.005, 0.02, 0.1, 0.25, 1, 2.5, 10];
const STAGE_BUCKETS = [0.25, 1, 5, 15, 60, 180, 600, 1800];

export interface MetricSources {
  health(): Promise<Health>;
  census(): Promise<WorkCounts>;
}

/** Counters cover this process, while tasks and jobs cover the whole database. No label names a repository or a person. */
export class Metrics implements Monitor {
  readonly #registry = new Registry();
  readonly contentType: string = this.#registry.contentType;
  readonly #sources: MetricSources;

  readonly #webhooks = new Histogram({
    ...this.#options('webhook_seconds', 'Time to answer a webhook.', 'receipt'),
    buckets: WEBHOOK_BUCKETS,
  });
  readonly #stages = new Histogram({
    ...this.#options('stage_seconds', 'Time that a stage took.', 'stage', 'status'),
    buckets: STAGE_BUCKETS,
  });
  readonly #calls = new Counter(this.#options('model_calls_total', 'Calls to a model.', 'stage', 'model', 'result'));
  readonly #tokens = new Counter(this.#options('model_tokens_total', 'Input includes cached.', 'model', 'type'));
  readonly #usd = new Counter(this.#options('model_usd_total', 'Spend on calls whose price is known.', 'model'));
  readonly #ready = new Gauge(this.#options('ready', '1 while /readyz answers 200.'));
  readonly #paused = new Gauge(this.#options('paused', '1 while all work is paused.'));
  readonly #free = new Gauge(this.#options('disk_free_bytes', 'Free space on a disk that the process uses.', 'folder'));
  readonly #tasks = new Gauge(this.#options('tasks', 'Stored tasks.', 'status'));
  readonly #jobs = new Gauge(this.#options('jobs', 'Jobs that are due or running.', 'queue', 'state'));
  readonly #oldest = new Gauge(this.#options('oldest_job_seconds', 'The longest wait of a due job.', 'queue'));

  constructor(sources: MetricSources) {
    this.#sources = sources;
    collectDefaultMetrics({ register: this.#registry });
  }

  async timeWebhook(receive: () => Promise<WebhookResult>): Promise<WebhookResult> {
    const stopTimer = this.#webhooks.startTimer();
    let result: WebhookResult | undefined;
    try {
      result = await receive();
      return result;
    } finally {
      stopTimer({ receipt: result ?? 'failed' });
    }
  }

  stageEnded(stage: string, status: string, seconds: number): void {
    this.#stages.observe({ stage, status }, seconds);
  }

  modelAnswered(stage: string, model: string, reply: ModelReply): void {
    this.#calls.inc({ stage, model, result: reply.ok ? 'ok' : reply.error.type });
    if (!reply.usage) return;
    const { inputTokens: input, cachedTokens: cached, outputTokens: output, usd } = reply.usage;
    for (const [type, tokens] of Object.entries({ input, cached, output })) this.#tokens.inc({ model, type }, tokens);
    if (usd !== null) this.#usd.inc({ model }, usd);
  }

  /** While the database is down, its figures are left out and the others are still reported. */
  async text(): Promise<string> {
    const { faults, isPaused, freeBytes } = await this.#sources.health();
    const census = faults.database ? null : await this.#sources.census().catch(() => null);
    this.#ready.set(Number(Object.keys(faults).length === 0));
    if (isPaused !== null) this.#paused.set(Number(isPaused));
    if (freeBytes !== null) this.#free.set({ folder: 'data' }, freeBytes);
    for (const gauge of [this.#tasks, this.#jobs, this.#oldest]) gauge.reset();
    if (census) this.#setCounts(census);
    return this.#registry.metrics();
  }

  #setCounts({ tasks, queues }: WorkCounts): void {
    for (const status of statusSchema.options)
      this.#tasks.set({ status }, tasks.find((it) => it.status === status)?.count ?? 0);
    for (const queue of QUEUES) {
      const { due = 0, running = 0, oldestSeconds = 0 } = queues.find((it) => it.queue === queue) ?? {};
      this.#jobs.set({ queue, state: 'due' }, due);
      this.#jobs.set({ queue, state: 'running' }, running);
      this.#oldest.set({ queue }, oldestSeconds);
    }
  }

  #options<Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): { name: string; help: string; labelNames: Label[]; registers: Registry[] } {
    return { name: `redgreen_${name}`, help, labelNames, registers: [this.#registry] };
  }
}
