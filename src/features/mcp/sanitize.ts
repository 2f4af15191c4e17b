/** A model's endpoint may reject NUL or half a surrogate pair. Truncate a server's text before calling this. */
export function sanitizeText(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}
