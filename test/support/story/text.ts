import { randomBytes } from 'node:crypto';

/** A word that occurs nowhere else, to be followed through prompts and comments. */
export const marker = (word) => `${word}${randomBytes(3).toString('hex')}`;

/** Markdown without its code, where mentions and keywords do nothing. */
export const prose = (markdown) =>
  (markdown ?? '')
    .replace(/^ {0,3}(`{3,}|~{3,}).*\n[\s\S]*?(^ {0,3}\1[`~]*\s*$|(?![\s\S]))/gm, '')
    .replace(/(?<!\\)(`+)[\s\S]*?\1/g, '');

export const indent = (text) => text.replace(/^(?=.)/gm, '    ');
