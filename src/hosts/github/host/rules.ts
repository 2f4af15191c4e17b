import { runInNewContext } from 'node:vm';
import { z } from 'zod';
import type { Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';

const REGEX_TIMEOUT_MS = 200;
const VERBS = { starts_with: 'start with', ends_with: 'end with', contains: 'contain', regex: 'match' };

const patternSchema = z.object({
  operator: z.enum(['starts_with', 'ends_with', 'contains', 'regex']),
  pattern: z.string(),
  negate: z.boolean().default(false),
});
type Pattern = z.infer<typeof patternSchema>;

const rulesSchema = z.array(z.object({ type: z.string(), parameters: z.unknown().optional() }));
export type Rules = z.infer<typeof rulesSchema>;

/** A push, as far as it is known before any work is done. */
export interface PlannedPush {
  readonly branch: string;
  readonly isNew: boolean;
  readonly isMerge: boolean;
  readonly email: string;
  /** What the commit's message will be like. A rule is broken only if it refuses them all. */
  readonly messages: readonly string[];
}

/** The active rules for a branch, which need not exist. Some plans and servers have no rulesets. */
export async function rulesFor({ api, ref }: Repository, branch: string): Promise<Rules> {
  return rulesSchema.parse(
    (await orNull(api.paginate(api.repos.getBranchRules, { ...ref, branch, per_page: 100 }), 403, 404)) ?? [],
  );
}

export function requiresSignatures(rules: Rules): boolean {
  return rules.some(({ type }) => type === 'required_signatures');
}

/** Each rule that would refuse the push, in words. */
export function brokenRules(rules: Rules, push: PlannedPush): string[] {
  return [...new Set(rules.map((rule) => breach(rule, push)).filter((words) => words !== false))];
}

function breach({ type, parameters }: Rules[number], push: PlannedPush): string | false {
  const { branch, isNew, isMerge, email, messages } = push;
  const unmet = (texts: readonly string[], say: (demand: string) => string): string | false => {
    const rule = patternSchema.safeParse(parameters).data;
    if (!rule || !texts.every((text) => fits(text.trim(), rule) === rule.negate)) return false;
    return `A ruleset says that ${say(`${rule.negate ? 'must not' : 'must'} ${VERBS[rule.operator]} \`${rule.pattern}\``)}`;
  };
  switch (type) {
    case 'creation':
      return (
        isNew &&
        `A ruleset restricts who may create \`${branch}\`. Set \`branch_prefix\` to a name that it leaves free.`
      );
    case 'update':
    case 'pull_request':
      return !isNew && `A ruleset restricts who may push to \`${branch}\`.`;
    case 'required_linear_history':
      return isMerge && `A ruleset allows no merge commit on \`${branch}\`.`;
    case 'branch_name_pattern':
      return (
        isNew &&
        unmet([branch], (demand) => `a branch's name ${demand}, so \`${branch}\` is refused. Set \`branch_prefix\`.`)
      );
    case 'commit_message_pattern':
      return unmet(messages, (demand) => `a commit's message ${demand}. Set \`commit_template\` so that it does.`);
    case 'commit_author_email_pattern':
      return unmet([email], (demand) => `an author's address ${demand}, and the App's is \`${email}\`.`);
    default:
      return false;
  }
}

/** Null when it cannot be told here. GitHub then has the last word, at the push. */
function fits(text: string, { operator, pattern, negate }: Pattern): boolean | null {
  switch (operator) {
    case 'starts_with':
      return text.startsWith(pattern);
    case 'ends_with':
      return text.endsWith(pattern);
    case 'contains':
      return text.includes(pattern);
    case 'regex':
      try {
        // Whether `^` and `$` hold at every line is read in the commit's favour.
        const scope = { pattern, text, flags: negate ? 'u' : 'mu' };
        // GitHub's dialect never backtracks and ours does, so a pattern gets only a moment.
        return Boolean(runInNewContext('new RegExp(pattern, flags).test(text)', scope, { timeout: REGEX_TIMEOUT_MS }));
      } catch {
        return null;
      }
  }
}
