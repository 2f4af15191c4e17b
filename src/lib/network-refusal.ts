const MAX_CAUSES = 8;

/** The signs are Node's error codes, and the words of undici, of curl inside git, and of the package managers. */
const REFUSALS: readonly { readonly sign: RegExp; readonly explanation: string }[] = [
  {
    sign: /Proxy response \(407\)|Proxy Authentication Required|(tunnel failed, response|HTTP code|returned error:) 407/,
    explanation:
      'The proxy wants a user name and password that it accepts (407). Put them in HTTPS_PROXY and HTTP_PROXY, as `user:password@` before the host, and restart Redgreen.',
  },
  {
    sign: /Proxy response \(403\)|tunnel failed, response 403|HTTP code 403 from proxy/,
    explanation:
      'The proxy forbids the connection (403). Have the host allowed there, or list it in NO_PROXY if this machine reaches it directly.',
  },
  {
    sign: /ERR_TLS_CERT_ALTNAME_INVALID|CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|certificate subject name|certificate has expired/,
    explanation:
      "The server's certificate is out of date or made for another name. Check the address, the certificate and this machine's clock.",
  },
  {
    sign: /SELF_SIGNED_CERT|UNABLE_TO_GET_ISSUER_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|certificate verification failed|SSL certificate (problem|OpenSSL verify)|CERTIFICATE_VERIFY_FAILED|UnknownIssuer|signed by unknown authority|PKIX path building failed/,
    explanation:
      "The server's certificate is not trusted. If a company's own authority signed it, set NODE_EXTRA_CA_CERTS to that authority's PEM file and restart Redgreen.",
  },
  {
    sign: /^ bad port$/m,
    explanation: 'Its port is one that web clients never connect to, such as 6000 or 10080. Serve it on another.',
  },
];

/**
 * Returns the cause and remedy if the proxy, a certificate or the port stopped a request, which no retry can change, or else
 * null. It takes any error that has the failure among its causes. The text holds no address and no credential.
 */
export function explainNetworkRefusal(error: unknown): string | null {
  const text = describeCauses(error, MAX_CAUSES);
  return REFUSALS.find(({ sign }) => sign.test(text))?.explanation ?? null;
}

function describeCauses(error: unknown, depth: number): string {
  if (typeof error !== 'object' || error === null || depth === 0) return '';
  const { code = '', message, cause } = error as NodeJS.ErrnoException;
  return `${code} ${message}\n${describeCauses(cause, depth - 1)}`;
}
