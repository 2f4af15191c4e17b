import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { UsageError } from '../lib/usage-error.ts';
import { parseYaml } from './yaml.ts';

const manifestSchema = z.strictObject({
  name: z.string().min(1).max(34),
  description: z.string(),
  default_permissions: z.record(z.string(), z.enum(['read', 'write'])),
  default_events: z.array(z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** Reads the package's own `app.yml`. Its relative path is the same from `dist/config` and from `src/config`. */
export function loadManifest(): Manifest {
  const result = parseYaml(readFileSync(new URL('../../app.yml', import.meta.url), 'utf8'), manifestSchema);
  if (result.ok) return result.value;
  const [first] = result.errors.map(({ key, line, message }) => [line && `line ${line}`, key, message]);
  throw new UsageError(`app.yml: ${first?.filter(Boolean).join(': ')}`);
}
