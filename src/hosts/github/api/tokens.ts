import { refusalOf } from './errors.ts';
import { LONG_LAG_MS, outwaitLag, SHORT_LAG_MS } from './lag.ts';

/** A new token is refused with 401, 403 or 404 until it has reached every one of GitHub's servers. */
export class Token {
  readonly #text: string;
  readonly #issuedAt = Date.now();
  #lagMs = LONG_LAG_MS;

  constructor(text: string) {
    this.#text = text;
  }

  get isSettled(): boolean {
    return Date.now() - this.#issuedAt >= LONG_LAG_MS;
  }

  /** Sends an API request or runs a git command, and repeats it while the token's age can explain a refusal. */
  async use<T>(send: (token: string) => Promise<T>): Promise<T> {
    const result = await outwaitLag(
      () => send(this.#text),
      (error) => (refusalOf(error) ? this.#issuedAt + this.#lagMs : 0),
    );
    // One server knows it now, so the others are close behind.
    this.#lagMs = SHORT_LAG_MS;
    return result;
  }
}

/** Tokens with the same access. One stays in use until its successor has settled, so only the first can lag. */
export class Tokens {
  readonly #mint: () => Promise<string>;
  #current: Token;
  #next: Token | null = null;

  constructor(first: string, mint: () => Promise<string>) {
    this.#current = new Token(first);
    this.#mint = mint;
  }

  add(text: string): void {
    this.#rotate();
    this.#next ??= new Token(text);
  }

  /** Like `Token.use`, but a token that has expired or was revoked is replaced once. */
  async use<T>(send: (token: string) => Promise<T>): Promise<T> {
    this.#rotate();
    const token = this.#current;
    try {
      return await token.use(send);
    } catch (error) {
      if (refusalOf(error) !== 401) throw error;
      if (token === this.#current) [this.#current, this.#next] = [new Token(await this.#mint()), null];
      return this.#current.use(send);
    }
  }

  #rotate(): void {
    if (this.#next?.isSettled) [this.#current, this.#next] = [this.#next, null];
  }
}
