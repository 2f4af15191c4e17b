import { z } from 'zod';
import type { Lookup, Occurrences } from '../../codemap/code-map.ts';
import { numbered } from '../../codemap/snippet.ts';
import { type Definition, qualifiedName } from '../../codemap/types.ts';
import { defineTool, type Tool } from '../tool.ts';
import { argumentText } from './files.ts';

const MAX_NAME_LENGTH = 200;
/** Further definitions are listed without their code. */
const SHOWN_DEFINITIONS = 2;
const MAX_DEFINITIONS = 20;
const MAX_DEFINITION_LINES = 80;
const MAX_REFERENCES = 40;
/** This limit stops one test file from crowding out the other callers. */
const REFERENCES_PER_FILE = 6;

const parameters = z.object({ name: argumentText(MAX_NAME_LENGTH).min(1).describe('Such as parse or Model.save') });

export function symbolTool(lookUp: (name: string) => Promise<Lookup>): Tool<z.infer<typeof parameters>> {
  return defineTool({
    name: 'symbol',
    description: 'Show the code of a function, class or constant, and where it is used.',
    parameters,
    howToSeeMore: 'Use read or search for the rest.',
    async run({ name }): Promise<string> {
      const lookup = await lookUp(name);
      const [definitions, references] = [describeDefinitions(lookup), describeReferences(lookup)];
      if (!definitions && !references) return 'No code has that name, in that letter case. Try search.';
      return [definitions || 'No definition was found.', references || 'It is used nowhere.'].join('\n\n');
    },
  });
}

function describeDefinitions({ files }: Lookup): string {
  const all = files.flatMap((file) => file.definitions.map((definition) => ({ file, definition })));
  const described = all.slice(0, MAX_DEFINITIONS).map(({ file, definition }, index) => {
    const heading = `${qualifiedName(definition)} is defined at ${file.path}:${definition.from}-${definition.to}`;
    return index < SHOWN_DEFINITIONS ? `${heading}\n${codeOf(file, definition)}\n` : heading;
  });
  if (all.length > MAX_DEFINITIONS) described.push('[There are more. Qualify the name, as in Class.method.]');
  return described.join('\n').trim();
}

function codeOf({ lines }: Occurrences, { from, to }: Definition): string {
  const last = Math.min(to, from + MAX_DEFINITION_LINES - 1);
  const code = lines.slice(from - 1, last).map((line, index) => numbered(line, from + index));
  return [...code, ...(last < to ? [`[It goes on to line ${to}.]`] : [])].join('\n');
}

function describeReferences({ files, unread }: Lookup): string {
  const shown = files
    .flatMap(({ path, lines, references }) =>
      references.slice(0, REFERENCES_PER_FILE).map(({ line, within }) => {
        return `${path}:${numbered(lines[line - 1]?.trim() ?? '', line)}${within ? `  (in ${within})` : ''}`;
      }),
    )
    .slice(0, MAX_REFERENCES);
  const isCut = unread > 0 || shown.length < files.flatMap(({ references }) => references).length;
  const rest = isCut ? ['[There are more. Use search to see them.]'] : [];
  return shown.length > 0 || isCut ? ['Used at:', ...shown, ...rest].join('\n') : '';
}
