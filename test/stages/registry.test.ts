import { readdirSync } from 'node:fs';
import { assemble } from '../../src/app/features.ts';
import { ROUTES, stageSchema } from '../../src/core/task/routes.ts';
import * as registry from '../../src/stages/index.ts';

const STAGES = new URL('../../src/stages/', import.meta.url);

test('every folder of src/stages is registered under its own name', () => {
  const folders = readdirSync(STAGES).filter((name) => !['index.ts', 'measurements', 'shared'].includes(name));

  expect(Object.keys(registry).sort()).toEqual(folders.sort());
});

test('the stages that the routes name are exactly those that exist', () => {
  const stages = Object.entries(assemble({}).stages);

  expect(stages.map(([key]) => key).sort()).toEqual(stageSchema.options.toSorted());
  expect(stages.filter(([key, { name }]) => key !== name)).toEqual([]);
});

test('every goal has its page, and every page is a goal', () => {
  const goals = Object.values(ROUTES).flatMap(({ goal }) => goal ?? ['proven', 'unproven']);

  expect(new Set(readdirSync(new URL('code/goals/', STAGES)))).toEqual(new Set(goals.map((goal) => `${goal}.md`)));
});
