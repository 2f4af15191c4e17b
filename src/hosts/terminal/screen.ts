import { styleText } from 'node:util';
import { createLogUpdate } from 'log-update';
import { z } from 'zod';
import type { Step as ToolStep } from '../../agent/converse.ts';
import type { Stage } from '../../core/task/routes.ts';
import type { Progress } from '../../core/task/task.ts';
import { cutBytes, exactLine, oneLine, visible } from '../../lib/format.ts';
import { mapSource, nodesOf, parseMarkdown, sourceOf } from '../../lib/markdown.ts';
import { spellOut } from '../../lib/text.ts';
import { attachmentName, unreadAttachments, whyUnread } from '../../messages/attachments.ts';
import { describeUse } from '../../messages/cost.ts';
import { summariseAttemptFailure } from '../../messages/findings.ts';
import { shownSteps } from '../../messages/plan.ts';

const MAX_LINE_BYTES = 160;
const BAR_CELLS = 20;

const subjectSchema = z
  .object({ command: z.string(), path: z.string(), query: z.string(), pattern: z.string(), name: z.string() })
  .partial();

/** Matches an escaped character or markup. One pass finds both, so that unescaped text is never taken for markup. */
const MARKUP = /\\([!-/:-@[-`{-~])|<\/?(?:sub|details|summary)>|\*\*|&lt;|&amp;/g;
const ENTITIES: Readonly<Record<string, string>> = { '&lt;': '<', '&amp;': '&' };

/** Messages are written in Markdown for GitHub. This removes the markup, and leaves code as it is. */
export function toPlainText(text: string): string {
  const markdown = parseMarkdown(text, ['codeIndented']);
  const parts = mapSource(
    markdown,
    nodesOf(markdown.tree, 'code', 'inlineCode'),
    (node) => {
      if (node.type !== 'code') return spellOut(sourceOf(markdown, node));
      // A patch is not indented, so that it can be copied and applied.
      return spellOut(node.lang === 'diff' ? node.value : node.value.replaceAll(/(?<=^|\n)/g, '    '));
    },
    (around) => visible(around).replaceAll(MARKUP, (found, escaped?: string) => escaped ?? ENTITIES[found] ?? ''),
  );
  return parts.join('').trim();
}

/** Prints a task's progress a line at a time, so that it reads as well in a log as in a terminal. */
export class Screen {
  readonly #stream: NodeJS.WriteStream;
  readonly #printed = new Set<string>();
  #running: readonly Stage[] = [];
  #attempts = 0;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  show({ task, steps, attempt, warnings, notices }: Progress): void {
    const { attempts, status } = task.state;
    const ended = attempts[this.#attempts];
    if (ended && status === 'running') {
      this.#line('red', `✗ ${toPlainText(summariseAttemptFailure(ended.cause))}`);
      this.#line('bold', `Attempt ${attempt.number} of ${attempt.of}`);
    }
    this.#attempts = attempts.length;
    for (const { stage, note } of steps) if (note) this.#once(`– ${stage} skipped: ${note}`);
    for (const { text, isWarning } of notices) if (isWarning) this.#once(`! ${toPlainText(text)}`);
    for (const each of unreadAttachments(task.state)) {
      this.#once(`! Not read: ${attachmentName(each)}`);
      this.#once(`    ${toPlainText(whyUnread(each.unread))}`, `${each.address} ${each.unread?.cause}`);
    }
    for (const warning of warnings) this.#once(`! Nearly spent: ${describeUse(warning)}`, warning.scope + warning.unit);
    const running = shownSteps(steps)
      .filter((step) => step.status === 'running')
      .map(({ stage }) => stage);
    if (running.some((stage) => !this.#running.includes(stage))) this.#line('cyan', `→ ${running.join(', ')}`);
    this.#running = running;
  }

  showStep(stage: Stage, { tool, args }: ToolStep): void {
    if (tool === 'submit') return;
    const { command, pattern, query, name, path } = subjectSchema.safeParse(args).data ?? {};
    this.#line('dim', `    ${stage}: ${tool} ${command ?? pattern ?? query ?? name ?? path ?? ''}`);
  }

  #once(text: string, key = text): void {
    if (!this.#printed.has(key)) this.#line('yellow', text);
    this.#printed.add(key);
  }

  #line(style: Parameters<typeof styleText>[0], text: string): void {
    const line = cutBytes(exactLine(text.trimEnd().replaceAll(/\r?\n/g, ' ⏎ ')), MAX_LINE_BYTES);
    this.#stream.write(`${styleText(style, line, { stream: this.#stream })}\n`);
  }
}

/** In a terminal, a bar that is redrawn below the printed lines. Elsewhere, a plain line for each step. */
export class ProgressBar {
  readonly #stream: NodeJS.WriteStream;
  readonly #total: number;
  readonly #redraw: ReturnType<typeof createLogUpdate> | null;
  #step = '';

  constructor(stream: NodeJS.WriteStream, total: number) {
    this.#stream = stream;
    this.#total = total;
    this.#redraw = stream.isTTY ? createLogUpdate(stream, { showCursor: true }) : null;
  }

  begin(done: number, label: string): void {
    const filled = Math.floor((BAR_CELLS * done) / this.#total);
    const step = `[${done + 1}/${this.#total}] ${oneLine(label)}`;
    if (!this.#redraw) this.print(step);
    this.#step = `${'█'.repeat(filled).padEnd(BAR_CELLS, '░')} ${step}`;
    this.note('');
  }

  /** Shows what the current step is doing, in a terminal only. */
  note(text: string): void {
    this.#redraw?.([this.#step, oneLine(text)].filter(Boolean).join(' · '));
  }

  print(text: string): void {
    this.clear();
    this.#stream.write(`${oneLine(text)}\n`);
  }

  clear(): void {
    this.#redraw?.clear();
  }
}
