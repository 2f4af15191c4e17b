import { readFile } from 'node:fs/promises';
import type { Question } from '../../core/runner/stage.ts';

const CONDITIONAL = /\{\{#(\w+)\}\}(.*?)\{\{\/\1\}\}/gs;
const VARIABLE = /\{\{(\w+)\}\}/g;

/** What a prompt's text may depend on. */
export type PromptFacts = Pick<Question<unknown>, 'variables' | 'sections' | 'tools'>;

/**
 * Joins prompt files. `{{name}}` stands for a variable. `{{#tag}}…{{/tag}}` stays only if that section has text, so that
 * no model is told about what it is not shown. The tag `tools` holds if there is a tool besides `submit`.
 */
export async function readPrompts(
  files: readonly URL[],
  { variables = {}, sections, tools }: PromptFacts,
): Promise<string> {
  const holds = (name: string): boolean =>
    name === 'tools' ? tools.length > 0 : sections.some(({ tag, text }) => tag === name && text?.trim());
  const pages = await Promise.all(files.map((url) => readFile(url, 'utf8')));
  return pages
    .map((page) => page.replaceAll(CONDITIONAL, (_, name: string, text: string) => (holds(name) ? text : '')).trim())
    .join('\n\n')
    .replaceAll(VARIABLE, (_, name: string) => {
      const value = variables[name];
      if (value === undefined) throw new Error(`A prompt uses the undefined variable ${name}.`);
      return value;
    });
}
