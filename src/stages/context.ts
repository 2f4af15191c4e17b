import type { Step } from '../agent/converse.ts';
import type { Model } from '../agent/model/types.ts';
import type { CodeMap } from '../codemap/code-map.ts';
import type { Host, IssueHit } from '../core/task/host.ts';
import type { Outcome, Outputs } from '../core/task/outcome.ts';
import type { Stage } from '../core/task/stage.ts';
import type { State } from '../core/task/state.ts';
import type { Progress, Task } from '../core/task/task.ts';
import type { TestRun } from '../core/task/test-run.ts';
import type { Facts } from '../features/learning/facts-types.ts';
import type { Recall } from '../features/learning/recall-types.ts';
import type { McpIncident } from '../features/mcp/types.ts';
import type { CheckoutFactory } from '../workspace/checkout-factory.ts';
import type { Mirror } from '../workspace/mirror.ts';
import type { Services } from './services.ts';

/** All that a stage may use. Saving, budgets and reporting are the runner's business. */
export interface StageContext {
  readonly stage: Stage;
  readonly task: Task;
  readonly state: State;
  readonly host: Omit<Host, 'searchIssues'>;
  readonly mirror: Mirror;
  readonly checkouts: CheckoutFactory;
  readonly model: Model;
  readonly services: Services;
  readonly signal: AbortSignal;
  readonly facts: {
    /** Notes what the base commit's tests show, and gives what is known of them. Null when learnings are off. */
    atBase(baseline: TestRun): Promise<Facts | null>;
    noteFlaky(names: readonly string[]): Promise<void>;
  };
  codeMap(tree: string): Promise<CodeMap>;
  recall(): Promise<Recall>;
  /** The host's search. The task notes it when an outsider's text is among the results. */
  searchIssues(query: string): Promise<IssueHit[]>;
  progress(): Promise<Progress>;
  onStep(step: Step): void;
  /** Has it named in the status comment, however the stage ends. */
  noteMcp(incident: McpIncident): Promise<void>;
}

export type StageFunction<S extends Stage> = (context: StageContext) => Promise<Outcome<Outputs[S]>>;
