import { shorten } from '../../lib/text.ts';
import { oneLine } from '../../messages/text.ts';

const CELLS = 20;
const CLEAR_LINE = '\r\x1b[K';

type Stream = Pick<NodeJS.WriteStream, 'write'> & Partial<Pick<NodeJS.WriteStream, 'isTTY' | 'columns'>>;

/** One line that is redrawn below all that is said. Outside a terminal, a plain line for each step. */
export class ProgressBar {
  readonly #stream: Stream;
  readonly #total: number;
  #step = '';

  constructor(stream: Stream, total: number) {
    this.#stream = stream;
    this.#total = total;
  }

  begin(done: number, label: string): void {
    const filled = Math.floor((CELLS * done) / this.#total);
    const step = `[${done + 1}/${this.#total}] ${oneLine(label)}`;
    if (!this.#stream.isTTY) this.#stream.write(`${step}\n`);
    this.#step = `${'█'.repeat(filled)}${'░'.repeat(CELLS - filled)} ${step}`;
    this.note('');
  }

  /** What the present step is busy with. Only a terminal is told. */
  note(text: string): void {
    if (!this.#stream.isTTY) return;
    const line = [this.#step, oneLine(text)].filter(Boolean).join(' · ');
    // A line that wraps could not be cleared.
    this.#stream.write(CLEAR_LINE + shorten(line, (this.#stream.columns || 80) - 1));
  }

  say(text: string): void {
    this.#stream.write(`${this.#stream.isTTY ? CLEAR_LINE : ''}${oneLine(text)}\n`);
  }

  clear(): void {
    if (this.#stream.isTTY) this.#stream.write(CLEAR_LINE);
  }
}
