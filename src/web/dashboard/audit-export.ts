import type { Context } from 'hono';
import { z } from 'zod';
import { masked } from '../../lib/redact.ts';
import type { AuditScope } from '../../store/audit.ts';
import { streamBody } from '../server.ts';
import { auditLines } from './audit-lines.ts';
import type { DashboardDeps } from './deps.ts';
import { monday } from './period.ts';

const DAY_MS = 24 * 3_600_000;
const MAX_WEEKS = 520;
const HEADERS = {
  'content-type': 'application/x-ndjson; charset=utf-8',
  'content-disposition': 'attachment; filename="redgreen-audit.jsonl"',
};

const daySchema = z.iso.date();
const boundSchema = z
  .union([daySchema, z.iso.datetime({ offset: true })])
  .refine((text) => text >= '1970' && text < '9999')
  .nullable();
const weeksSchema = z.coerce.number().int().min(1).max(MAX_WEEKS).nullable();

/** Streams the audit log, filtered by the parameters `repository`, `from`, `to` and `weeks`. Null ids mean all. */
export async function exportAuditLog(
  deps: DashboardDeps,
  c: Context,
  visibleIds: readonly string[] | null,
): Promise<Response> {
  const param = (name: string): string | null => c.req.query(name)?.trim() || null;
  // Restore the `+` of a time zone offset, which arrives as a space unless it was escaped.
  const [from, to] = ['from', 'to'].map((name) => boundSchema.safeParse(param(name)?.replace(' ', '+') ?? null).data);
  if (from === undefined || to === undefined)
    return c.text('Write `from` and `to` as 2030-01-31 or as 2030-01-31T12:00:00Z.\n', 400);
  const weeks = weeksSchema.safeParse(param('weeks')).data;
  if (weeks === undefined || (weeks && from))
    return c.text(`Write \`weeks\` as a number from 1 to ${MAX_WEEKS}, and without \`from\`.\n`, 400);
  const start = weeks ? monday(new Date(), weeks - 1) : null;

  const repositoryParam = param('repository')?.toLowerCase();
  const repositories = repositoryParam ? await deps.store.repositories.named(visibleIds) : [];
  const repository = repositories.find(
    ({ id, name }) => id === repositoryParam || name.toLowerCase() === repositoryParam,
  );
  if (repositoryParam && !repository) return c.text('There is no such repository. Use its id, or `owner/name`.\n', 404);

  const scope = {
    repositoryIds: repository ? [repository.id] : visibleIds,
    from: from ? new Date(from) : start,
    to: to ? new Date(Date.parse(to) + (daySchema.safeParse(to).success ? DAY_MS : 0)) : null,
  };
  return c.body(streamBody(c.env, jsonLines(deps, scope), deps.log), 200, HEADERS);
}

async function* jsonLines({ store, secrets }: DashboardDeps, scope: AuditScope): AsyncIterable<string> {
  for await (const records of store.audit.trail(scope)) {
    const lines = masked(records.flatMap(auditLines), secrets);
    yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  }
}
