import { z } from 'zod';

/** Null for an account that was deleted. */
export const accountSchema = z.object({ login: z.string(), type: z.string() }).nullish();
export type Account = z.infer<typeof accountSchema>;

const numberedSchema = z.object({ number: z.number() }).optional();

export const envelopeSchema = z
  .object({
    installation: z.object({ id: z.number() }),
    repository: z.object({ id: z.number(), full_name: z.string().optional() }),
    sender: accountSchema,
    issue: numberedSchema,
    pull_request: numberedSchema,
  })
  .transform(({ installation, repository, sender, issue, pull_request: pull }) => ({
    address: { installationId: installation.id, repositoryId: repository.id },
    sender,
    subject: { repositoryName: repository.full_name, number: (issue ?? pull)?.number },
  }));

/** An issue, or the fields that a pull request shares with one. */
export const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string().optional(),
  user: accountSchema,
  labels: z.array(z.object({ name: z.string() })).default([]),
  comments: z.number().default(0),
  updated_at: z.string(),
  pull_request: z.unknown().optional(),
});
export type Issue = z.infer<typeof issueSchema>;

export const pullRequestSchema = issueSchema.extend({
  head: z.object({ sha: z.string(), repo: z.object({ id: z.number() }).nullable() }),
  merged: z.boolean().nullish(),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

export function isBot(account: Account): boolean {
  return account?.type === 'Bot' || (account?.login.endsWith('[bot]') ?? false);
}

/** The webhook's body does not match GitHub's documentation, so retrying is pointless. */
export class MalformedPayload extends Error {
  override readonly name = 'MalformedPayload';
}

export function parsePayload<T>(schema: z.ZodType<T>, payload: unknown): T {
  const result = schema.safeParse(payload);
  if (!result.success) throw new MalformedPayload(z.prettifyError(result.error));
  return result.data;
}
