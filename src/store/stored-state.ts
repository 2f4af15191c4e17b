import { z } from 'zod';
import type { Kind } from '../core/task/routes.ts';
import { type State, stateSchema } from '../core/task/state.ts';

const withSetback = z
  .looseObject({ setback: z.unknown() })
  .transform(({ setback, ...rest }) => ({ ...rest, cause: setback }));

/** The fields of version 1 that version 2 renamed or reshaped. */
const version1 = z.looseObject({
  version: z.literal(1),
  policy: z.looseObject({ pushApproval: z.boolean().transform((waits) => (waits ? 'always' : 'never')) }),
  followsDocument: z.boolean().default(false),
  notes: z.looseObject({
    recall: z.looseObject({ specialist: z.looseObject({ stages: z.array(z.string()) }).nullable() }).nullish(),
  }),
  floor: z.unknown(),
  from: z.unknown(),
  untidied: z.unknown(),
  deadlock: withSetback.nullable(),
  attempts: z.array(withSetback),
});

/** Reads a task's state as any release stored it. Version 1 kept `parentKind` only in the task's brief. */
export function parseState(text: string, parentKind: Kind | null = null): State {
  const stored = z.looseObject({ version: z.number() }).parse(JSON.parse(text));
  if (stored.version !== 1) return stateSchema.parse(stored);
  const { followsDocument, notes, floor, from, untidied, ...rest } = version1.parse(stored);
  return stateSchema.parse({
    ...rest,
    version: 2,
    parentKind: followsDocument ? 'document' : parentKind,
    notes: { ...notes, requestedStages: notes.recall?.specialist?.stages ?? [] },
    resetTree: floor,
    attemptBaseTree: from,
    preRefactorCandidate: untidied,
  });
}
