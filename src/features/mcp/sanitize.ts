/** Removes NUL and replaces lone surrogates, which a model's endpoint may reject. Truncate the text first. */
export function sanitizeText(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}
