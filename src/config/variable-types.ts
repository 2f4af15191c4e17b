import { z } from 'zod';

const DECIMAL = /^(\d[\d_]*(\.\d+)?|\.\d+)$/;

// Each message completes the sentence "NAME must be …".

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): z.ZodType<number, string> {
  const wanted = `a whole number ${max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`}`;
  return numeral(/^\d[\d_]*$/, wanted).refine((value) => value >= min && value <= max, wanted);
}

export function amount(): z.ZodType<number, string> {
  const wanted = 'a number above 0, such as 20 or 2.5';
  return numeral(DECIMAL, wanted).refine((value) => value > 0 && Number.isFinite(value), wanted);
}

export function amountOrZero(): z.ZodType<number, string> {
  const wanted = 'a number of 0 or more, such as 20 or 2.5';
  return numeral(DECIMAL, wanted).refine(Number.isFinite, wanted);
}

export function oneOf<const Word extends string>(...words: Word[]): z.ZodType<Word, string> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, `one of ${words.join(', ')}`));
}

/** Without a slash at the end. */
export function webUrl(): z.ZodType<string, string> {
  return z
    .url({ protocol: /^https?$/, error: 'a URL that starts with http:// or https://' })
    .transform((url) => url.replace(/\/$/, ''));
}

export function webOrigin(): z.ZodType<string, string> {
  const isOrigin = (text: string): boolean => URL.parse(text)?.href === `${URL.parse(text)?.origin}/`;
  return webUrl()
    .refine(isOrigin, 'an address with no path, such as https://redgreen.example.com')
    .transform((url) => new URL(url).origin);
}

/** Parted by commas, semicolons or spaces; in lower case, without repeats. */
export function listOf(item: RegExp, wanted: string): z.ZodType<string[], string> {
  return z
    .string()
    .transform((text) => [...new Set(text.toLowerCase().match(/[^\s,;]+/g))])
    .refine((items) => items.length > 0 && items.every((entry) => item.test(entry)), wanted);
}

function numeral(form: RegExp, wanted: string): z.ZodType<number, string> {
  return z
    .string()
    .regex(form, wanted)
    .transform((digits) => Number(digits.replaceAll('_', '')));
}
