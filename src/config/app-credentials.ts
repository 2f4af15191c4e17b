import { createPrivateKey } from 'node:crypto';
import { resolve } from 'node:path';
import { UsageError } from '../lib/usage-error.ts';
import { readTextFile } from './text-file.ts';
import type { ParsedVariables } from './variables.ts';

export interface AppCredentials {
  readonly id: number;
  /** PKCS #8 PEM, whatever form it was given in. */
  readonly privateKey: string;
  /** Absolute. Null when the key came from PRIVATE_KEY. */
  readonly privateKeyPath: string | null;
  readonly webhookSecret: string;
}

/** Null when none of the App's variables is set. As in Probot, PRIVATE_KEY wins over PRIVATE_KEY_PATH. */
export function readAppCredentials(variables: ParsedVariables): AppCredentials | null {
  const { APP_ID: id, PRIVATE_KEY: inline, WEBHOOK_SECRET: webhookSecret } = variables;
  const key = inline ?? variables.PRIVATE_KEY_PATH;
  if (id === undefined && key === undefined && webhookSecret === undefined) return null;

  if (id === undefined || key === undefined || webhookSecret === undefined) {
    const given = { APP_ID: id, 'PRIVATE_KEY (or PRIVATE_KEY_PATH)': key, WEBHOOK_SECRET: webhookSecret };
    const missing = Object.entries(given).flatMap(([name, value]) => (value === undefined ? [name] : []));
    throw new UsageError(
      `${missing.join(' and ')} must be set too. Copy the App's settings from GitHub, or unset all of them to get the set-up page.`,
    );
  }
  if (inline !== undefined) {
    return { id, privateKey: parseKey(inline, 'PRIVATE_KEY'), privateKeyPath: null, webhookSecret };
  }

  const privateKeyPath = resolve(key);
  const text = readTextFile(privateKeyPath, 'PRIVATE_KEY_PATH');
  // The path is not shown: it could be a key that was put in the wrong variable.
  if (text === null) throw new UsageError("PRIVATE_KEY_PATH names no file. Point it at the App's .pem file.");
  return { id, privateKey: parseKey(text, 'PRIVATE_KEY_PATH'), privateKeyPath, webhookSecret };
}

/** Accepts PEM with real line breaks, with `\n` escapes or with spaces for them, or the base64 of any of those. */
function parseKey(given: string, variable: string): string {
  const text = given.includes('-----') ? given : Buffer.from(given, 'base64').toString();
  const [, header, body = ''] = text.replace(/\\[nr]/g, '\n').split('-----');
  try {
    const type = header?.includes('RSA') ? 'pkcs1' : 'pkcs8';
    const key = createPrivateKey({ key: Buffer.from(body, 'base64'), format: 'der', type });
    if (key.asymmetricKeyType === 'rsa') return key.export({ format: 'pem', type: 'pkcs8' }).toString();
  } catch {
    // OpenSSL's reasons mean nothing to an operator.
  }
  throw new UsageError(`${variable} does not hold an RSA private key. Use the whole .pem file that GitHub generated.`);
}
