import { basename, isAbsolute } from 'node:path';
import { UsageError } from '../lib/usage-error.ts';
import type { Coder } from './coder-presets.ts';
import { CODER_PRESETS, COMMON_VARIABLES } from './coder-presets.ts';

const PIECE = /"[^"]*"|'[^']*'|[^\s"']+/g;
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

export interface CoderVariables {
  readonly AGENT_CODER?: string | undefined;
  readonly AGENT_CODER_PATHS?: string | undefined;
  readonly AGENT_CODER_MINUTES: number;
}

/** A preset's name or the path of its program, by itself, means that preset. Anything else is a command line. */
export function readCoder(values: CoderVariables): Coder | null {
  if (values.AGENT_CODER === undefined) return null;
  const [program, ...args] = wordsOf(values.AGENT_CODER);
  if (!program || (program.includes('/') && !isAbsolute(program))) {
    const presets = Object.keys(CODER_PRESETS).join(', ');
    throw new UsageError(`AGENT_CODER must be one of ${presets}, or start with a program's name or absolute path.`);
  }
  const paths = (values.AGENT_CODER_PATHS ?? '').split(',').flatMap((path) => path.trim() || []);
  if (!paths.every(isAbsolute)) throw new UsageError('AGENT_CODER_PATHS must be absolute paths, parted by commas.');

  const common = { name: basename(program), paths, minutes: values.AGENT_CODER_MINUTES };
  const name = common.name.toLowerCase();
  const preset = args.length === 0 && Object.hasOwn(CODER_PRESETS, name) ? CODER_PRESETS[name] : undefined;
  if (!preset) return { ...common, argv: [program, ...args], env: COMMON_VARIABLES, files: {}, probe: null };
  const [usual, ...flags] = preset.argv;
  return {
    ...common,
    name,
    argv: [isAbsolute(program) ? program : usual, ...flags],
    env: { ...COMMON_VARIABLES, ...preset.env },
    files: preset.files,
    probe: ['--version'],
  };
}

/** Quotes keep a word together. Nothing else of a shell's syntax has a meaning. */
function wordsOf(line: string): string[] {
  if (line.replace(WORD, '').trim()) throw new UsageError('AGENT_CODER has a quote that is not closed. Close it.');
  const unquote = (piece: string): string => (/^["']/.test(piece) ? piece.slice(1, -1) : piece);
  return (line.match(WORD) ?? []).map((word) => word.replace(PIECE, unquote));
}
