/** Whether parsed JSON has at most this many levels. Deeper data could overflow the stack of whatever walks it. */
export function isShallow(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((member) => isShallow(member, levels - 1));
}
