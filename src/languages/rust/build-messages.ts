import { z } from 'zod';
import type { FailureType, LoadFailure } from '../../core/task/test-run.ts';
import { headAndTail, MAX_MESSAGE_CHARS } from '../output.ts';
import { parseJson } from '../report.ts';

/** An item, method, field, variant or trait implementation is missing or private, or has another signature. */
const MISSING_SYMBOL = new Set(
  `E0023 E0026 E0061 E0107 E0277 E0308 E0369 E0405 E0407 E0412 E0422 E0423 E0425 E0432 E0433 E0437 E0531 E0532 E0559
   E0560 E0574 E0576 E0599 E0600 E0603 E0608 E0609 E0616 E0624`.split(/\s+/),
);
const MISSING_MACRO = /^cannot find (?:macro|derive macro|attribute) /;
/** The first that any error of a file has is the file's: a missing symbol drags other errors after it. */
const PRECEDENCE: readonly FailureType[] = ['syntax', 'import', 'patch'];

const messageSchema = z.discriminatedUnion('reason', [
  z.object({
    reason: z.literal('compiler-artifact'),
    target: z.object({ src_path: z.string() }),
    executable: z.string().nullable(),
  }),
  z.object({
    reason: z.literal('compiler-message'),
    target: z.object({ src_path: z.string() }),
    message: z.object({
      level: z.string(),
      message: z.string(),
      rendered: z.string(),
      code: z.object({ code: z.string() }).nullable(),
      spans: z.array(z.object({ file_name: z.string(), is_primary: z.boolean() })),
    }),
  }),
]);
type CompilerMessage = Extract<z.infer<typeof messageSchema>, { reason: 'compiler-message' }>;

export interface Build {
  /** The root source file of each executable, by the executable's file name. */
  readonly roots: ReadonlyMap<string, string>;
  /** One for each file with errors. */
  readonly failures: LoadFailure[];
  /** What a person would have seen, without the warnings. */
  readonly lines: string[];
}

/** Parts cargo's JSON messages from the text around them. */
export function readBuild(output: string): Build {
  const roots = new Map<string, string>();
  // A file that is part of two targets has its errors told twice.
  const errors = new Map<string, CompilerMessage>();
  const lines: string[] = [];
  for (const line of output.split('\n')) {
    if (!line.startsWith('{"reason":"')) {
      lines.push(line);
      continue;
    }
    const it = parseJson(messageSchema, line);
    if (it?.reason === 'compiler-artifact' && it.executable) roots.set(fileName(it.executable), it.target.src_path);
    if (it?.reason !== 'compiler-message' || it.message.level !== 'error' || errors.has(it.message.rendered)) continue;
    errors.set(it.message.rendered, it);
    lines.push(it.message.rendered);
  }
  const failures = [...Map.groupBy(errors.values(), fileOf)].map(([file, theirs]) => ({
    file,
    type: PRECEDENCE.find((type) => theirs.some((it) => typeOf(it) === type)) ?? 'patch',
    message: headAndTail(theirs.map(({ message }) => message.rendered.trim()).join('\n\n'), MAX_MESSAGE_CHARS),
  }));
  return { roots, failures, lines };
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** An error inside one of the library's macros is put down to the target. */
function fileOf({ message, target }: CompilerMessage): string {
  return message.spans.find((span) => span.is_primary && !span.file_name.startsWith('/'))?.file_name ?? target.src_path;
}

/** The parser's errors have no code. Code that parses and is unsound in itself, as by a borrow, is a bad patch. */
function typeOf({ message: { code, message, spans } }: CompilerMessage): FailureType {
  if (code) return MISSING_SYMBOL.has(code.code) ? 'import' : 'patch';
  if (MISSING_MACRO.test(message)) return 'import';
  return spans.length > 0 ? 'syntax' : 'patch';
}
