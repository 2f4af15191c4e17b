import { createHash, generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from 'node:crypto';
import { isIPv4, isIPv6 } from 'node:net';

const DAY_MS = 24 * 3600_000;
const TAG = {
  boolean: 0x01,
  integer: 0x02,
  bits: 0x03,
  octets: 0x04,
  oid: 0x06,
  text: 0x0c,
  shortTime: 0x17,
  longTime: 0x18,
  sequence: 0x30,
  set: 0x31,
  keyId: 0x80,
  dnsName: 0x82,
  address: 0x87,
  version: 0xa0,
  extensions: 0xa3,
};
const OID = {
  commonName: '550403',
  subjectKeyId: '551d0e',
  keyUsage: '551d0f',
  altName: '551d11',
  constraints: '551d13',
  authorityKeyId: '551d23',
  extendedUsage: '551d25',
  serverAuth: '2b06010505070301',
  ecdsaSha256: '2a8648ce3d040302',
};

/** A certificate authority whose key is only ever in this process's memory, and that only commands trust. */
export interface Authority {
  /** In PEM, as are the others. */
  readonly certificate: string;
  issue(host: string): { readonly key: string; readonly cert: string };
}

/** Node can read certificates but not make them, so the two shapes that are needed are spelled out in DER. */
export function createAuthority(): Authority {
  const own = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keyId = createHash('sha256').update(spki(own.publicKey)).digest().subarray(0, 20);
  const issuer = name(`Redgreen proxy ${keyId.toString('hex')}`);
  const algorithm = sequence(oid(OID.ecdsaSha256));

  function certify(subject: Buffer, key: KeyObject, extensions: readonly Buffer[]): string {
    const body = sequence(
      der(TAG.version, der(TAG.integer, Buffer.of(2))),
      der(TAG.integer, Buffer.of(1), randomBytes(15)),
      algorithm,
      issuer,
      validity(),
      subject,
      spki(key),
      der(TAG.extensions, sequence(...extensions)),
    );
    const signature = der(TAG.bits, Buffer.of(0), sign('sha256', body, own.privateKey));
    return new X509Certificate(sequence(body, algorithm, signature)).toString();
  }

  const yes = der(TAG.boolean, Buffer.of(0xff));
  const signsCertificates = der(TAG.bits, Buffer.of(2, 0b100));
  return {
    certificate: certify(issuer, own.publicKey, [
      sequence(oid(OID.constraints), yes, der(TAG.octets, sequence(yes))),
      sequence(oid(OID.keyUsage), yes, der(TAG.octets, signsCertificates)),
      extension(OID.subjectKeyId, der(TAG.octets, keyId)),
    ]),
    issue(host): { key: string; cert: string } {
      const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
      const cert = certify(name('Private registry'), publicKey, [
        extension(OID.altName, sequence(altName(host))),
        extension(OID.extendedUsage, sequence(oid(OID.serverAuth))),
        extension(OID.authorityKeyId, sequence(der(TAG.keyId, keyId))),
      ]);
      return { cert, key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString() };
    },
  };
}

/** From yesterday, for a virtual machine whose clock lags, to the date that stands for no expiry. */
function validity(): Buffer {
  const digits = new Date(Date.now() - DAY_MS).toISOString().replaceAll(/\D/g, '');
  const from = der(TAG.shortTime, Buffer.from(`${digits.slice(2, 14)}Z`));
  return sequence(from, der(TAG.longTime, Buffer.from('99991231235959Z')));
}

function altName(host: string): Buffer {
  if (isIPv4(host)) return der(TAG.address, Buffer.from(host.split('.').map(Number)));
  if (!isIPv6(host)) return der(TAG.dnsName, Buffer.from(host));
  const hex = (groups: string): string => groups.replaceAll(/\w+/g, (group) => group.padStart(4, '0'));
  const [head = '', tail = ''] = host.split('::').map((groups) => hex(groups).replaceAll(':', ''));
  return der(TAG.address, Buffer.from(head + tail.padStart(32 - head.length, '0'), 'hex'));
}

function name(text: string): Buffer {
  return sequence(der(TAG.set, sequence(oid(OID.commonName), der(TAG.text, Buffer.from(text)))));
}

function extension(id: string, value: Buffer): Buffer {
  return sequence(oid(id), der(TAG.octets, value));
}

function spki(key: KeyObject): Buffer {
  return key.export({ type: 'spki', format: 'der' });
}

function oid(hex: string): Buffer {
  return der(TAG.oid, Buffer.from(hex, 'hex'));
}

function sequence(...parts: Buffer[]): Buffer {
  return der(TAG.sequence, ...parts);
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const long = size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.of(tag, ...(size < 0x80 ? [size] : long)), body]);
}
