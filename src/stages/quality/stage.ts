import type { Review } from '../../domain/evidence.ts';
import { type Outcome, skipped } from '../../domain/outcome.ts';

export async function quality(): Promise<Outcome<Review>> {
  return skipped('No linter or type checker is known for this repository.');
}
