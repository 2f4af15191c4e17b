import { readFile } from 'node:fs/promises';
import { rootCertificates } from 'node:tls';

/** Debian and Arch, Red Hat, SUSE, Alpine and macOS. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** The system's certificates and the operator's, as one PEM text. A private key kept beside them is left out. */
export async function bundleCertificates(files: readonly string[], warn: (message: string) => void): Promise<string> {
  const unreadable = (file: string): string => {
    warn(`Cannot read the certificates in ${file}, so installs will not trust them.`);
    return '';
  };
  const texts = await Promise.all([
    ...SYSTEM_BUNDLES.map((file) => readFile(file, 'utf8').catch(() => '')),
    ...[...new Set(files)].map((file) => readFile(file, 'utf8').catch(() => unreadable(file))),
  ]);
  const found = texts.flatMap((text) => text.replaceAll('\r', '').match(CERTIFICATE) ?? []);
  return `${[...new Set([...found, ...rootCertificates])].join('\n')}\n`;
}
