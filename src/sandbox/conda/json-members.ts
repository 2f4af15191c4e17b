const MAX_MEMBER_BYTES = 1024 ** 2;
const MAX_DOCUMENT_BYTES = 4 * 1024 ** 3;
const [QUOTE, BACKSLASH, OPEN, CLOSE] = [0x22, 0x5c, 0x7b, 0x7d];
/** The inside of a member, in a section, in the document. */
const MEMBER_DEPTH = 3;

/** Finds each `"key": {…}` in the sections of a JSON document that is too large to parse, without parsing it. */
export class MemberScanner {
  /** Whether the document's last brace has been read. */
  isComplete = false;
  #bytes = 0;
  #depth = 0;
  /** The end of what was read, from the current member's key on. */
  #kept: Buffer = Buffer.alloc(0);
  /** Where in that to go on. A string that a chunk has cut is read again from its start. */
  #resumeAt = 0;

  /** Returns the text of the members that end in this chunk. */
  read(chunk: Buffer): Buffer[] {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_DOCUMENT_BYTES || this.#kept.length > MAX_MEMBER_BYTES)
      throw new RangeError('it is too large');
    const text = Buffer.concat([this.#kept, chunk]);
    const members: Buffer[] = [];
    let [start, at] = [0, this.#resumeAt];
    for (; at < text.length; at++) {
      const byte = text[at];
      if (byte === OPEN) this.#depth++;
      else if (byte === CLOSE && this.#close()) members.push(text.subarray(start, at + 1));
      if (byte !== QUOTE) continue;
      if (this.#depth < MEMBER_DEPTH) start = at;
      const end = endOfString(text, at);
      if (end >= text.length) break;
      at = end;
    }
    [this.#kept, this.#resumeAt] = [text.subarray(start), at - start];
    return members;
  }

  /** Returns whether the brace ends a member. */
  #close(): boolean {
    this.isComplete = this.#depth === 1;
    return this.#depth-- === MEMBER_DEPTH;
  }
}

function endOfString(text: Buffer, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== QUOTE) at += text[at] === BACKSLASH ? 2 : 1;
  return at;
}
