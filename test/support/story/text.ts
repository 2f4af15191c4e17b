import { randomBytes } from 'node:crypto';

/** A word that occurs nowhere else, to be followed through prompts and comments. */
export const marker = (word) => `${word}${randomBytes(3).toString('hex')}`;

export const indent = (text) => text.replace(/^(?=.)/gm, '    ');
