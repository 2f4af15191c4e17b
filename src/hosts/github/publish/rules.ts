import { z } from 'zod';
import type { Repository } from '../api/app.ts';
import { apiErrorOf, orNull } from '../api/errors.ts';
import { MAY_BE_ABSENT } from '../api/lag.ts';

/** The REST route for classic protection needs the Administration permission. This field needs none. */
const PROTECTION_QUERY = `query ($owner: String!, $repo: String!, $name: String!) {
  repository(owner: $owner, name: $repo) { ref(qualifiedName: $name) {
    refUpdateRule { requiresSignatures requiresLinearHistory requiredApprovingReviewCount viewerCanPush }
  } }
}`;
const updateRuleSchema = z.object({
  requiresSignatures: z.boolean(),
  requiresLinearHistory: z.boolean(),
  requiredApprovingReviewCount: z.number().nullable(),
  viewerCanPush: z.boolean(),
});
const protectionSchema = z.object({
  repository: z.object({ ref: z.object({ refUpdateRule: updateRuleSchema.nullable() }).nullable() }),
});
const rulesetSchema = z.array(z.object({ type: z.string(), parameters: z.unknown().optional() }));
const PLAN_HAS_NO_RULES = /^Upgrade to GitHub/;

/** The type of a rule that stands for those that GitHub does not show to the App. */
export const UNREADABLE = 'unreadable';

export interface Rule {
  /** As a ruleset names it, or `UNREADABLE`. */
  readonly type: string;
  readonly parameters?: unknown;
  /** Whether it comes from classic branch protection. */
  readonly isClassic?: boolean;
}
export type Rules = readonly Rule[];

/** Returns the active rules for a branch. Classic protection shows only once the branch exists. */
export async function rulesFor(repository: Repository, branch: string): Promise<Rules> {
  const [rulesets, classic] = [await rulesetRules(repository, branch), await classicRules(repository, branch)];
  return [...rulesets, ...classic.map((type) => ({ type, isClassic: true }))];
}

/** Returns null if rules that could not be read may demand signed commits. */
export function mustSign(rules: Rules): boolean | null {
  if (rules.some(({ type }) => type === 'required_signatures')) return true;
  return rules.some(({ type }) => type === UNREADABLE) ? null : false;
}

async function rulesetRules({ api, ref }: Repository, branch: string): Promise<Rules> {
  try {
    const query = { ...ref, branch, per_page: 100 };
    // A server that is too old for rulesets answers 404, but that does not prove that there are none.
    const rules = await orNull(api.paginate(api.repos.getBranchRules, query), 404);
    return rules ? rulesetSchema.parse(rules) : [{ type: UNREADABLE }];
  } catch (error) {
    if (PLAN_HAS_NO_RULES.test(apiErrorOf(error)?.message ?? '')) return [];
    throw error;
  }
}

/** Returns the types of the ruleset rules that have the same effect as the branch's classic protection. */
async function classicRules({ api, ref }: Repository, branch: string): Promise<string[]> {
  const summary = (await orNull(api.repos.getBranch({ ...ref, branch, ...MAY_BE_ABSENT }), 404))?.data;
  if (!summary?.protected) return [];
  const response = await orNull(api.graphql(PROTECTION_QUERY, { ...ref, name: `refs/heads/${branch}` }), 403, 404, 422);
  const rule = protectionSchema.nullable().parse(response)?.repository.ref?.refUpdateRule;
  // A ruleset alone also makes a branch `protected`.
  if (!rule) return summary.protection.enabled === false ? [] : [UNREADABLE];
  return [
    rule.requiresSignatures && 'required_signatures',
    rule.requiresLinearHistory && 'required_linear_history',
    (!rule.viewerCanPush || Boolean(rule.requiredApprovingReviewCount)) && 'update',
  ].filter((type) => type !== false);
}
