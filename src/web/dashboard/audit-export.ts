import { z } from 'zod';
import { masked } from '../../lib/mask.ts';
import type { AuditScope } from '../../store/audit-types.ts';
import type { WebResponse } from '../route.ts';
import type { AccessParts } from './access/parts.ts';
import { auditLines } from './audit-lines.ts';

const DAY_MS = 24 * 3_600_000;
const HEADERS = {
  'content-type': 'application/x-ndjson; charset=utf-8',
  'content-disposition': 'attachment; filename="redgreen-audit.jsonl"',
};

const daySchema = z.iso.date();
const momentSchema = z
  .union([daySchema, z.iso.datetime({ offset: true })])
  .refine((text) => text >= '1970' && text < '9999')
  .nullable();

/** `visible` is null for the operator. */
export async function auditExport(
  { searchParams }: URL,
  visible: readonly string[] | null,
  parts: AccessParts,
): Promise<WebResponse> {
  const given = (name: string): string | null => searchParams.get(name)?.trim() || null;
  // An offset's `+` that was not escaped arrives as a space.
  const [from, to] = ['from', 'to'].map((name) => momentSchema.safeParse(given(name)?.replace(' ', '+') ?? null).data);
  if (from === undefined || to === undefined) {
    return { status: 400, body: 'Give `from` and `to` as 2030-01-31 or as 2030-01-31T12:00:00Z.\n' };
  }
  const wanted = given('repository')?.toLowerCase();
  const known = wanted ? await parts.store.repositories.named(visible) : [];
  const found = known.find(({ id, name }) => id === wanted || name.toLowerCase() === wanted);
  if (wanted && !found) return { status: 404, body: 'No such repository. Give its id, or `owner/name`.\n' };

  const scope = {
    repositoryIds: found ? [found.id] : visible,
    from: from ? new Date(from) : null,
    to: to ? new Date(Date.parse(to) + (daySchema.safeParse(to).success ? DAY_MS : 0)) : null,
  };
  return { status: 200, headers: HEADERS, stream: jsonLines(scope, parts) };
}

async function* jsonLines(scope: AuditScope, { store, secrets }: AccessParts): AsyncIterable<string> {
  for await (const records of store.audit.trail(scope)) {
    yield masked(records.flatMap(auditLines), secrets)
      .map((line) => `${JSON.stringify(line)}\n`)
      .join('');
  }
}
