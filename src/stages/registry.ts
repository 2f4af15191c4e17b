import type { Stage } from '../core/task/stage.ts';
import { document } from '../features/documents/stage.ts';
import { unlessGuided } from '../features/guided/mode.ts';
import { recall } from '../features/learning/stage.ts';
import { vision } from '../features/vision/stage.ts';
import { answer } from './answer/stage.ts';
import { arbiter } from './arbiter/stage.ts';
import { code } from './code/stage.ts';
import { commit } from './commit/stage.ts';
import type { StageFunction } from './context.ts';
import { debug } from './debug/stage.ts';
import { deliver } from './deliver/stage.ts';
import { fetch } from './fetch/stage.ts';
import { guard } from './guard/stage.ts';
import { locate } from './locate/stage.ts';
import { merge } from './merge/stage.ts';
import { plan } from './plan/stage.ts';
import { prepare } from './prepare/stage.ts';
import { quality } from './quality/stage.ts';
import { refactor } from './refactor/stage.ts';
import { reflect } from './reflect/stage.ts';
import { reproduce } from './reproduce/stage.ts';
import { research } from './research/stage.ts';
import { reviewer } from './reviewer/stage.ts';
import { search } from './search/stage.ts';
import { security } from './security/stage.ts';
import { subtask } from './subtask/stage.ts';
import { tester } from './tester/stage.ts';
import { triage } from './triage/stage.ts';
import { verify } from './verify/stage.ts';

export const STAGES: { readonly [S in Stage]: StageFunction<S> } = {
  fetch,
  vision,
  triage,
  recall,
  locate,
  prepare,
  research: unlessGuided(research),
  plan,
  reproduce,
  merge,
  debug: unlessGuided(debug),
  reflect,
  search: unlessGuided(search),
  code,
  refactor: unlessGuided(refactor),
  guard,
  verify,
  quality,
  reviewer,
  tester,
  security,
  arbiter,
  subtask,
  answer,
  document,
  commit,
  deliver,
};
