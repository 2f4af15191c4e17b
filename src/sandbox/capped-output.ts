/** Stores the first and the last bytes of a stream, `limit` in all, however much passes through. */
export class CappedOutput {
  readonly #headSize: number;
  readonly #tailSize: number;
  readonly #head: Buffer[] = [];
  #ring: Buffer | undefined;
  #seen = 0;

  constructor(limit: number) {
    this.#headSize = Math.ceil(limit / 2);
    this.#tailSize = limit - this.#headSize;
  }

  get truncated(): boolean {
    return this.#seen > this.#headSize + this.#tailSize;
  }

  add(chunk: Buffer): void {
    const headSpace = Math.max(0, this.#headSize - this.#seen);
    if (headSpace > 0) this.#head.push(chunk.subarray(0, headSpace));
    this.#seen += chunk.length;

    const tail = chunk.subarray(Math.max(headSpace, chunk.length - this.#tailSize));
    if (tail.length === 0) return;
    this.#ring ??= Buffer.alloc(this.#tailSize);
    const start = (this.#seen - this.#headSize - tail.length) % this.#tailSize;
    const beforeWrap = tail.copy(this.#ring, start);
    tail.copy(this.#ring, 0, beforeWrap);
  }

  toBuffer(): Buffer {
    if (!this.#ring) return Buffer.concat(this.#head);
    const pastHead = this.#seen - this.#headSize;
    const end = pastHead % this.#tailSize;
    const older = pastHead >= this.#tailSize ? [this.#ring.subarray(end)] : [];
    return Buffer.concat([...this.#head, ...older, this.#ring.subarray(0, end)]);
  }
}
