import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { readCertificates } from '../../lib/certificates.ts';
import { ServiceError } from '../../lib/http.ts';
import { portOf, proxyFor, readProxies } from '../../lib/proxy.ts';

const OPENSSL_TIMEOUT_MS = 30_000;
/** The store holds only public certificates, but its format needs a password. */
const STORE_PASSWORD = 'changeit';

type Variables = Readonly<Record<string, string | undefined>>;

/** Puts the operator's proxy and certificate authority in the scanner's own terms, since Java reads neither setting. */
export async function networkVariables(url: string, hostEnv: Variables, folder: string): Promise<Variables> {
  const proxy = proxyFor(readProxies(hostEnv), new URL(url));
  const authorities = hostEnv.NODE_EXTRA_CA_CERTS;
  return {
    ...(proxy && proxySettings(proxy, hostEnv.SONAR_SCANNER_OPTS)),
    ...(authorities && {
      SONAR_SCANNER_TRUSTSTORE_PATH: await writeTrustStore(authorities, folder),
      SONAR_SCANNER_TRUSTSTORE_PASSWORD: STORE_PASSWORD,
    }),
  };
}

function proxySettings(proxy: URL, javaOptions = ''): Variables {
  if (proxy.protocol === 'https:') {
    throw new ServiceError(
      "sonar-scanner cannot use a proxy whose URL starts with https. Its operator must name an http proxy, or list SonarQube's host in NO_PROXY.",
    );
  }
  return {
    SONAR_SCANNER_PROXY_HOST: proxy.hostname,
    SONAR_SCANNER_PROXY_PORT: String(portOf(proxy)),
    ...(proxy.username && {
      SONAR_SCANNER_PROXY_USER: decodeURIComponent(proxy.username),
      SONAR_SCANNER_PROXY_PASSWORD: decodeURIComponent(proxy.password),
      // By default Java sends no password to a proxy when it asks for a tunnel.
      SONAR_SCANNER_OPTS: `-Djdk.http.auth.tunneling.disabledSchemes= ${javaOptions}`,
    }),
  };
}

/** The scanner reads only PKCS #12, and each certificate in it needs a name. */
async function writeTrustStore(authorities: string, folder: string): Promise<string> {
  const [pem, store] = [join(folder, 'authorities.pem'), join(folder, 'truststore.p12')];
  const certificates = await readCertificates([authorities]);
  await writeFile(pem, certificates.join('\n'));
  const names = certificates.flatMap((_, index) => ['-caname', `authority-${index}`]);
  const args = ['pkcs12', '-export', '-nokeys', '-in', pem, '-out', store, '-passout', `pass:${STORE_PASSWORD}`];
  const { failed } = await execa('openssl', [...args, ...names], { reject: false, timeout: OPENSSL_TIMEOUT_MS });
  if (!failed) return store;
  throw new ServiceError(
    "The certificates of NODE_EXTRA_CA_CERTS could not be converted for sonar-scanner. Its operator must put openssl on Redgreen's PATH, and check that file.",
  );
}
