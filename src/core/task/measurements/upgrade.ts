import { z } from 'zod';
import { measuredSchema } from './common.ts';

/** The first few of a list that may be long. */
const sampleSchema = z.object({ first: z.array(z.string()), total: z.number() });

const movedSchema = z.object({
  name: z.string(),
  /** The versions that the base commit installs. */
  from: z.array(z.string()),
  to: z.string(),
  /** The folders whose manifests ask for the new version. Empty if only other packages need it. */
  usedBy: z.array(z.string()),
  /** Earlier versions that are still installed beside the new one. */
  older: z.array(z.string()),
});

const loadingSchema = z.discriminatedUnion('by', [
  /** `files` is empty where the runner names none. */
  z.object({ by: z.literal('tests'), tests: z.number(), files: sampleSchema }),
  /** `run` means that no test passes without the package, and the run does not show which of them load it. */
  z.object({ by: z.enum(['none', 'run', 'unknown']) }),
]);

/** `substitutions` are the overrides, aliases and patches that the repository had for it already. */
const provenSchema = movedSchema.extend({ loading: loadingSchema, substitutions: sampleSchema });

export const upgradeMeasurementSchema = measuredSchema.extend({
  kind: z.literal('upgrade'),
  red: z.object({
    /** The project, or the part of a workspace, whose packages move. */
    folder: z.string(),
    packages: z.array(movedSchema),
    /** What the new versions break with no other change, in a few words each. */
    broken: z.array(z.string()),
    output: z.string(),
  }),
  green: z
    .object({
      packages: z.array(provenSchema),
      /** The other packages that moved, came or went. */
      others: sampleSchema,
      /** The commands of the build, the linter and the type checker that found nothing new. */
      tools: z.array(z.string()),
    })
    .nullable(),
});

export type Sample = z.infer<typeof sampleSchema>;
export type MovedPackage = z.infer<typeof movedSchema>;
export type ProvenPackage = z.infer<typeof provenSchema>;
export type Loading = z.infer<typeof loadingSchema>;
