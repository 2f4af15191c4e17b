import { posix } from 'node:path';
import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules as preset } from '@secretlint/secretlint-rule-preset-recommend';

const RULE_PREFIX = '@secretlint/secretlint-rule-';

/** The rule for `secretlint-disable` comments is left out, since whoever adds a secret could add such a comment too. */
const RULES = preset
  .filter(({ meta }) => meta.id !== `${RULE_PREFIX}filter-comments`)
  .map((rule) => ({ id: rule.meta.id, rule }));

export interface Secret {
  /** The first line is 1. */
  readonly line: number;
  /** The rule that found it, such as `github` or `privatekey`. */
  readonly kind: string;
}

/** Returns the lines that hold secrets, in order. The path only chooses rules; nothing is read from disk. */
export async function findSecrets(path: string, text: string): Promise<Secret[]> {
  // Turn the profiler off: it keeps every mark, which leaks memory in a server.
  secretLintProfiler.setEnabled(false);
  const extension = posix.extname(path).toLowerCase();
  // Hide a .p12 extension, because one rule would open that path on this host.
  const ext = extension === '.p12' ? '' : extension;
  const content = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const { messages } = await lintSource({
    source: { content, filePath: path, ext, contentType: 'text' },
    options: { config: { rules: RULES }, noPhysicFilePath: true },
  });

  const lineAt = lineCounter(content);
  const secrets = messages
    .toSorted((a, b) => a.range[0] - b.range[0])
    .map(({ range, ruleId }) => ({ line: lineAt(range[0]), kind: ruleId.replace(RULE_PREFIX, '') }));
  return [...new Map(secrets.map((secret) => [`${secret.line} ${secret.kind}`, secret])).values()];
}

/** Offsets must not decrease. It counts lines as git does; secretlint would also break at a lone CR or U+2028. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf('\n', lineEnd + 1)) line += 1;
    return line;
  };
}
