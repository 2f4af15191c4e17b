import type { ModelReply } from './model.ts';

/** Is told what a worker does, to count it. */
export interface Monitor {
  stageEnded(stage: string, status: string, seconds: number): void;
  modelAnswered(stage: string, model: string, reply: ModelReply): void;
}
