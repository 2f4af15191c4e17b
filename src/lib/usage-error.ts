/** An error that the person who ran Redgreen can fix. The message is one line, with the cause and the remedy. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}
