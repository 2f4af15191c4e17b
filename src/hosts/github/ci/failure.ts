import { headAndTail } from '../../../lib/format.ts';
import { masked } from '../../../lib/redact.ts';
import { spellOut, withoutColours } from '../../../lib/text.ts';

const MAX_REPORT_BYTES = 7000;

/** An Actions job, a check run or a commit status that fails on a pull request's head, and not on its base. */
export interface CiFailure {
  readonly name: string;
  /** Fetches what the coder is shown. Null if the failure reports too little for a repair. */
  readonly report: (() => Promise<string>) | null;
}

/** Prepares what CI wrote for the model. Secrets are masked before the cut, which could leave half of one. */
export function asReport(text: string, secrets: readonly string[]): string {
  return headAndTail(spellOut(masked(withoutColours(text), secrets)), MAX_REPORT_BYTES);
}
