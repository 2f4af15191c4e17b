import type { OfficeFormat } from '../../../core/task/document.ts';
import { problemsWith, sizeProblem } from './limits.ts';
import { type Draft, type Outline, toDraft } from './outline.ts';
import { paginate } from './slide-layout.ts';

const MAX_SLIDES = 150;

/** Each brings a large library with it, and is loaded when it is first needed. */
const RENDERERS: Record<OfficeFormat, () => Promise<{ render(draft: Draft): Promise<Uint8Array> }>> = {
  docx: () => import('./word.ts'),
  xlsx: () => import('./workbook.ts'),
  pptx: () => import('./slides.ts'),
};

export type Rendered = { readonly bytes: Uint8Array } | { readonly problems: readonly string[] };

/** The same outline always gives the same bytes. Nothing is cut to fit: what is past a limit is refused. */
export async function renderOutline(format: OfficeFormat, outline: Outline): Promise<Rendered> {
  const tooLarge = sizeProblem(outline, format);
  if (tooLarge) return { problems: [tooLarge] };
  const draft = toDraft(outline);
  const problems = problemsWith(draft, format);
  if (problems.length === 0 && format === 'pptx') problems.push(...slideProblems(draft));
  if (problems.length > 0) return { problems };
  const [{ render }, { finish }] = await Promise.all([RENDERERS[format](), import('./finish.ts')]);
  return { bytes: finish(await render(draft)) };
}

function slideProblems({ sections }: Draft): string[] {
  const slides = sections.map(paginate);
  const count = slides.flat().length;
  if (count > MAX_SLIDES) return [`The outline takes ${count} slides, and the limit is ${MAX_SLIDES}.`];
  return slides.flatMap((some, i) =>
    some ? [] : [`Section ${i + 1}: one paragraph, item or table row is taller than a slide. Shorten or split it.`],
  );
}
