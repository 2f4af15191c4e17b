import type { Repository } from './app.ts';
import { orNull } from './faults.ts';

/** `push` is what some servers call `write`. */
export const RANKS: Readonly<Record<string, number>> = { write: 1, push: 1, maintain: 2, admin: 3 };

/** Zero for someone who may not write. */
export async function rankOf({ api, ref }: Repository, username: string): Promise<number> {
  const answer = await orNull(api.repos.getCollaboratorPermissionLevel({ ...ref, username }), 404);
  // A custom role has a name of its own, and counts as the role that it is built on.
  const base = RANKS[answer?.data.permission ?? ''] ?? 0;
  return base > 0 && answer?.data.role_name === 'maintain' ? 2 : base;
}
