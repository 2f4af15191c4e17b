import fc from 'fast-check';
import { CappedOutput } from '../../src/sandbox/capped-output.ts';
import { splitFrames } from '../../src/sandbox/container/daemon.ts';

test('keeps all that fits, and else the head and the tail, however the bytes arrive', () => {
  const chunks = fc.array(fc.uint8Array({ maxLength: 30 }));
  const property = fc.property(chunks, fc.nat(60), (parts, limit) => {
    const output = new CappedOutput(limit);
    for (const part of parts) output.add(Buffer.from(part));

    const all = Buffer.concat(parts);
    const ends = [all.subarray(0, Math.ceil(limit / 2)), all.subarray(all.length - Math.floor(limit / 2))];
    expect(output.truncated).toBe(all.length > limit);
    expect(output.toBuffer()).toEqual(all.length > limit ? Buffer.concat(ends) : all);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a container's two streams are split correctly wherever the chunks are cut", () => {
  const frames = fc.array(fc.record({ stream: fc.constantFrom(1, 2), bytes: fc.uint8Array({ maxLength: 40 }) }));
  const property = fc.property(frames, fc.integer({ min: 1, max: 30 }), (sent, size) => {
    const wire = Buffer.concat(
      sent.flatMap(({ stream, bytes }) => [Buffer.of(stream, 0, 0, 0, 0, 0, 0, bytes.length), bytes]),
    );
    const got: number[][] = [[], []];
    const take = splitFrames((stream, chunk) => got[stream === 'stdout' ? 0 : 1]?.push(...chunk));
    for (let at = 0; at < wire.length; at += size) take(wire.subarray(at, at + size));
    expect(got).toEqual([1, 2].map((id) => sent.flatMap(({ stream, bytes }) => (stream === id ? [...bytes] : []))));
  });
  fc.assert(property, { seed: 5 });
});
