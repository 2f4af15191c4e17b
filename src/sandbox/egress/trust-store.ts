import { createHash, X509Certificate } from 'node:crypto';

const JKS_HEADER = Buffer.from('feedfeed00000002', 'hex');
const TRUSTED_ENTRY = 2;
/** The format hashes this phrase after the password, which here is empty. */
const DIGEST_SALT = 'Mighty Aphrodite';
/** In DER, a sequence whose length takes the next two bytes. A certificate opens with two. */
const LONG_SEQUENCE = Buffer.of(0x30, 0x82);
const SEQUENCE_HEADER_BYTES = 4;

/** A JKS store that needs no password, since a JVM reads no PEM. One bad entry would spoil it, so those are left out. */
export function trustStoreFrom(pems: readonly string[]): Buffer {
  const entries = pems
    .flatMap((pem) => certificateOf(pem) ?? [])
    .map(({ raw }, index) => {
      const created = Buffer.alloc(8);
      return Buffer.concat([int32(TRUSTED_ENTRY), text(`${index}`), created, text('X.509'), int32(raw.length), raw]);
    });
  const body = Buffer.concat([JKS_HEADER, int32(entries.length), ...entries]);
  return Buffer.concat([body, createHash('sha1').update(DIGEST_SALT).update(body).digest()]);
}

/** In PEM. JKS stores, and PKCS #12 stores without a password, hold their certificates as plain DER. */
export function certificatesInStore(store: Buffer): string[] {
  const found: string[] = [];
  for (let at = store.indexOf(LONG_SEQUENCE); at >= 0; at = store.indexOf(LONG_SEQUENCE, at + 1)) {
    const inner = at + SEQUENCE_HEADER_BYTES;
    if (store[inner] !== LONG_SEQUENCE[0]) continue;
    const certificate = certificateOf(store.subarray(at, inner + store.readUInt16BE(at + LONG_SEQUENCE.length)));
    if (certificate) found.push(certificate.toString().trim());
  }
  return found;
}

function certificateOf(encoded: string | Buffer): X509Certificate | null {
  try {
    return new X509Certificate(encoded);
  } catch {
    return null;
  }
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function text(ascii: string): Buffer {
  return Buffer.concat([Buffer.of(0, ascii.length), Buffer.from(ascii)]);
}
