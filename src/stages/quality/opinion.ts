import type { Finding } from '../../core/task/finding.ts';
import type { Diagnostic } from '../../languages/diagnostic.ts';
import { shorten } from '../../lib/text.ts';

/** For each tool. More would not fit the coder's prompt, and the rest come up again in the next attempt. */
export const MAX_FINDINGS = 25;
const MAX_TITLE_CHARS = 300;

/** What one tool makes of the change. */
export interface Opinion {
  /** False when the tool could tell nothing, through no fault of the change. */
  readonly hasJudged: boolean;
  /** It should have judged, and could not. */
  readonly isBroken?: true;
  readonly summary: string;
  /** Each of them blocks. */
  readonly findings: readonly Finding[];
}

export function abstention(summary: string): Opinion {
  return { hasJudged: false, summary, findings: [] };
}

export function toFinding({ path, line, message }: Diagnostic, category: string, detail: string): Finding {
  return {
    severity: 'high',
    category,
    path: path || null,
    line: path ? line : null,
    title: shorten(message, MAX_TITLE_CHARS),
    detail,
  };
}

/** For a fault that no tool has tied to a line. */
export function unplaced(category: string, title: string, detail: string): Finding {
  return { severity: 'high', category, path: null, line: null, title, detail };
}
