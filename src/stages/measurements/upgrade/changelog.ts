import { compareVersions } from './versions.ts';

/** A Markdown heading with a version in it, or a line that starts with one. */
const RELEASE_HEADING =
  /^(?:#{1,6}[^\n]{0,60}?(?<![\d.])|[[*_=]{0,3}(?:(?:version|release) |v)?)(\d{1,9}\.\d{1,9}(?:\.\d{1,9}){0,2}(?:-[a-z][\w.]{0,30})?)(?!\d)/gim;

/**
 * A changelog's entries for the releases after `from`, up to `to`. Those of a new major version come first, since they
 * say what breaks and the end may be cut. Empty if it has none that can be recognised.
 */
export function releasesBetween(changelog: string, from: string, to: string): string {
  const headings = [...changelog.matchAll(RELEASE_HEADING)];
  const entries = headings
    .map(({ 1: version = '', index }, i) => ({ version, text: changelog.slice(index, headings[i + 1]?.index).trim() }))
    .filter(({ version }) => compareVersions(version, from) > 0 && compareVersions(version, to) <= 0);
  const isMajor = ({ version }: { version: string }): number => Number(/^(?:0\.)?\d+(?:\.0)+(?:-|$)/.test(version));
  return entries
    .sort((a, b) => isMajor(b) - isMajor(a))
    .map(({ text }) => text)
    .join('\n\n');
}
