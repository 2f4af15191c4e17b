import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { rootCertificates } from 'node:tls';
import { writeReadableFile } from '../host-files.ts';
import { certificatesInStore, trustStoreFrom } from './trust-store.ts';

/** The two files in which commands find the certificates to trust. */
export const CA_BUNDLE = 'certificates.pem';
export const TRUST_STORE = 'certificates.jks';

/** Debian and Arch, Red Hat, SUSE, Alpine and macOS. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** The system's certificates and the operator's, each in PEM. A private key kept beside them is left out. */
export async function findCertificates(files: readonly string[], warn: (message: string) => void): Promise<string[]> {
  const operators = [...new Set(files)].map(async (file) => {
    const found = await certificatesIn(file);
    if (found.length === 0) warn(`Cannot read the certificates in ${file}, so installs will not trust them.`);
    return found;
  });
  const found = await Promise.all([...SYSTEM_BUNDLES.map(certificatesIn), ...operators]);
  return [...new Set([...found.flat(), ...rootCertificates])];
}

export async function provideCertificates(folder: string, certificates: readonly string[]): Promise<void> {
  await writeReadableFile(path.join(folder, CA_BUNDLE), `${certificates.join('\n')}\n`);
  await writeReadableFile(path.join(folder, TRUST_STORE), trustStoreFrom(certificates));
}

async function certificatesIn(file: string): Promise<string[]> {
  const bytes = await readFile(file).catch(() => Buffer.alloc(0));
  return bytes.toString().replaceAll('\r', '').match(CERTIFICATE) ?? certificatesInStore(bytes);
}
