/** A server's words go to a model's endpoint, which may take neither NUL nor half a character. Cut them first. */
export function sendable(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}
