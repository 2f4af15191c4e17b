import { runInNewContext } from 'node:vm';
import { z } from 'zod';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';

const patternSchema = z.object({
  operator: z.enum(['starts_with', 'ends_with', 'contains', 'regex']),
  pattern: z.string(),
  negate: z.boolean().default(false),
});
const rulesSchema = z.array(z.object({ type: z.string(), parameters: z.unknown().optional() }));
export type Rules = z.infer<typeof rulesSchema>;

/** The active rules for a branch, which need not exist. Some plans and servers have no rulesets. */
export async function rulesFor({ api, ref }: Repository, branch: string): Promise<Rules> {
  return rulesSchema.parse(
    (await orNull(api.paginate(api.repos.getBranchRules, { ...ref, branch, per_page: 100 }), 403, 404)) ?? [],
  );
}

export function requiresSignatures(rules: Rules): boolean {
  return rules.some(({ type }) => type === 'required_signatures');
}

/** The rule that forbids pushing to the branch, in words. Null when there is none. */
export function forbiddingRule(rules: Rules, branch: string, isNew: boolean): string | null {
  const has = (wanted: string): boolean => rules.some(({ type }) => type === wanted);
  if (!isNew) return has('update') || has('pull_request') ? `A ruleset restricts who may push to \`${branch}\`.` : null;
  if (has('creation'))
    return `A ruleset restricts who may create \`${branch}\`. Set \`branch_prefix\` to a name that it leaves free.`;

  const patterns = rules
    .filter(({ type }) => type === 'branch_name_pattern')
    .map(({ parameters }) => patternSchema.safeParse(parameters).data);
  const broken = patterns.find((naming) => naming && fits(branch, naming) === naming.negate);
  if (!broken) return null;
  const demand = `${broken.negate ? 'must not' : 'must'} ${VERBS[broken.operator]} \`${broken.pattern}\``;
  return `A ruleset says that a branch's name ${demand}, so \`${branch}\` is refused. Set \`branch_prefix\`.`;
}

const VERBS = { starts_with: 'start with', ends_with: 'end with', contains: 'contain', regex: 'match' };

/** Null when it cannot be told here. GitHub then has the last word, at the push. */
function fits(name: string, { operator, pattern }: z.infer<typeof patternSchema>): boolean | null {
  switch (operator) {
    case 'starts_with':
      return name.startsWith(pattern);
    case 'ends_with':
      return name.endsWith(pattern);
    case 'contains':
      return name.includes(pattern);
    case 'regex':
      try {
        // GitHub's dialect never backtracks and ours does, so a pattern gets only a moment.
        return Boolean(runInNewContext('new RegExp(pattern, "u").test(name)', { pattern, name }, { timeout: 200 }));
      } catch {
        return null;
      }
  }
}
