import type { Session } from './session.ts';
import { quote } from './shell-line.ts';

const MAX_BYTES = 1_000_000;

/** The lines that match an extended pattern, each after its file's name, in the files that `find`'s tests choose. */
export async function declarationsIn(
  session: Session,
  folder: string,
  tests: string,
  pattern: string,
): Promise<string | null> {
  const lines = `find . -type f ${tests} -exec grep -HE ${quote(pattern)} {} + | LC_ALL=C sort -u | head -c ${MAX_BYTES}`;
  return (await session.printed(`cd ${quote(folder)} && ${lines}`)) || null;
}
