// @peculiar/x509 needs this polyfill before it loads.
import 'reflect-metadata';
import { KeyObject, randomUUID, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import {
  AuthorityKeyIdentifierExtension,
  BasicConstraintsExtension,
  ExtendedKeyUsage,
  ExtendedKeyUsageExtension,
  KeyUsageFlags,
  KeyUsagesExtension,
  SubjectAlternativeNameExtension,
  SubjectKeyIdentifierExtension,
  X509CertificateGenerator,
} from '@peculiar/x509';

const DAY_MS = 24 * 3600_000;
/** RFC 5280 reserves this date for a certificate that does not expire. */
const NO_EXPIRY = new Date('9999-12-31T23:59:59Z');
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** A certificate authority that only sandboxed commands trust. Its key never leaves this process's memory. */
export interface Authority {
  /** All certificates and keys here are in PEM. */
  readonly certificate: string;
  issue(host: string): Promise<{ readonly key: string; readonly cert: string }>;
}

export async function createAuthority(): Promise<Authority> {
  const keys = await generateKeys();
  // Certificates are valid from yesterday, for a virtual machine whose clock lags.
  const common = { notBefore: new Date(Date.now() - DAY_MS), notAfter: NO_EXPIRY, signingAlgorithm: ALGORITHM };
  const root = await X509CertificateGenerator.createSelfSigned({
    ...common,
    name: `CN=Redgreen proxy ${randomUUID()}`,
    keys,
    extensions: [
      new BasicConstraintsExtension(true, undefined, true),
      new KeyUsagesExtension(KeyUsageFlags.keyCertSign, true),
      await SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return {
    certificate: root.toString('pem'),
    async issue(host): ReturnType<Authority['issue']> {
      const { publicKey, privateKey } = await generateKeys();
      const leaf = await X509CertificateGenerator.create({
        ...common,
        subject: 'CN=Private registry',
        issuer: root.subjectName,
        publicKey,
        signingKey: keys.privateKey,
        extensions: [
          new SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
          new ExtendedKeyUsageExtension([ExtendedKeyUsage.serverAuth]),
          await AuthorityKeyIdentifierExtension.create(keys.publicKey),
        ],
      });
      const key = KeyObject.from(privateKey).export({ type: 'pkcs8', format: 'pem' });
      return { cert: leaf.toString('pem'), key: key.toString() };
    },
  };
}

function generateKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}
