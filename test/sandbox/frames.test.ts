import fc from 'fast-check';
import { splitFrames } from '../../src/sandbox/container/frames.ts';

test("a container's two streams come apart wherever the chunks are cut", () => {
  const frames = fc.array(fc.record({ stream: fc.constantFrom(1, 2), bytes: fc.uint8Array({ maxLength: 40 }) }));
  const property = fc.property(frames, fc.integer({ min: 1, max: 30 }), (sent, size) => {
    const wire = Buffer.concat(
      sent.flatMap(({ stream, bytes }) => [Buffer.of(stream, 0, 0, 0, 0, 0, 0, bytes.length), bytes]),
    );
    const got: number[][] = [[], []];
    const take = splitFrames({ stdout: (chunk) => got[0]?.push(...chunk), stderr: (chunk) => got[1]?.push(...chunk) });
    for (let at = 0; at < wire.length; at += size) take(wire.subarray(at, at + size));
    expect(got).toEqual([1, 2].map((id) => sent.flatMap(({ stream, bytes }) => (stream === id ? [...bytes] : []))));
  });
  fc.assert(property, { seed: 5 });
});
