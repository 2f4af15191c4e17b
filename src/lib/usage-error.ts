/** Something that the person who ran Redgreen can mend. The message is one line, with the cause and the cure. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}
