import type { ModelReply } from '../../agent/model/types.ts';

/** Is told what a worker does, to count it. */
export interface Monitor {
  stageEnded(stage: string, status: string, seconds: number): void;
  modelAnswered(stage: string, model: string, reply: ModelReply): void;
}
