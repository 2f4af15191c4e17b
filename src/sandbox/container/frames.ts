const HEADER_BYTES = 8;
const SIZE_OFFSET = 4;
const STDOUT = 1;

export interface Listeners {
  stdout(chunk: Buffer): void;
  stderr(chunk: Buffer): void;
}

/** Takes a container's attached stream chunk by chunk, and hands on each frame's bytes without holding any. */
export function splitFrames(listeners: Listeners): (chunk: Buffer) => void {
  const header = Buffer.alloc(HEADER_BYTES);
  let filled = 0;
  let remaining = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      if (remaining > 0) {
        const part = chunk.subarray(at, at + remaining);
        listeners[header[0] === STDOUT ? 'stdout' : 'stderr'](part);
        at += part.length;
        remaining -= part.length;
        continue;
      }
      const copied = chunk.copy(header, filled, at);
      at += copied;
      filled = (filled + copied) % HEADER_BYTES;
      if (filled === 0) remaining = header.readUInt32BE(SIZE_OFFSET);
    }
  };
}
