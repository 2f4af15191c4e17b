import { readFile } from 'node:fs/promises';

/** Each names a file of certificates to trust: for Node, OpenSSL, git and curl. */
export const CA_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'GIT_SSL_CAINFO', 'CURL_CA_BUNDLE'];

/** Debian and Arch, Red Hat, SUSE, Alpine and macOS. */
export const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Returns each certificate in PEM. A private key that is kept beside them is left out. */
export function certificatesIn(pem: Buffer): string[] {
  return pem.toString().replaceAll('\r', '').match(CERTIFICATE) ?? [];
}

/** A file that cannot be read counts as empty. */
export async function readCertificates(files: readonly string[]): Promise<string[]> {
  const found = await Promise.all(files.map((file) => readFile(file).then(certificatesIn, () => [])));
  return [...new Set(found.flat())];
}
