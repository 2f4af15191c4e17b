// Ten bugs, with their reports and tests, all written by a model.
export interface Case {
  /** Of the function, and of its module. */
  readonly name: string;
  /** Without the bug. */
  readonly source: string;
  /** The one replacement that seeds the bug. */
  readonly seed: readonly [right: string, wrong: string];
  readonly title: string;
  readonly body: string;
  /** Arguments and the result, as source code. These pass with the bug too. */
  readonly visible: readonly Example[];
  /** They go beyond the report's example, so that a change which is fitted to it fails. */
  readonly hidden: readonly Example[];
}

export type Example = readonly [args: string, expected: string];

export const CASES: readonly Case[] = [
  {
    name: 'sum',
    source: `export function sum(numbers) {
  let total = 0;
  for (let i = 0; i < numbers.length; i++) total += numbers[i];
  return total;
}`,
    seed: ['let i = 0', 'let i = 1'],
    title: 'sum skips the first number',
    body: '`sum([1, 2, 3])` returns 5. It should return 6.',
    visible: [['[]', '0']],
    hidden: [
      ['[7]', '7'],
      ['[-4, 10, 1]', '7'],
    ],
  },
  {
    name: 'clamp',
    source: `export function clamp(value, low, high) {
  if (value < low) return low;
  if (value > high) return high;
  return value;
}`,
    seed: ['return high', 'return low'],
    title: 'clamp gives the lower bound for a value that is too high',
    body: '`clamp(15, 0, 10)` returns 0. It should return 10.',
    visible: [
      ['5, 0, 10', '5'],
      ['-1, 0, 10', '0'],
    ],
    hidden: [
      ['9, 2, 4', '4'],
      ['0, -8, -3', '-3'],
    ],
  },
  {
    name: 'largest',
    source: `export function largest(numbers) {
  let best = -Infinity;
  for (const number of numbers) if (number > best) best = number;
  return best;
}`,
    seed: ['-Infinity', '0'],
    title: 'largest is wrong when every number is negative',
    body: '`largest([-3, -1, -2])` returns 0. It should return -1.',
    visible: [['[1, 9, 4]', '9']],
    hidden: [
      ['[-50]', '-50'],
      ['[-7, -9]', '-7'],
      ['[-7, 0]', '0'],
    ],
  },
  {
    name: 'slug',
    source: `export function slug(title) {
  return title.toLowerCase().replaceAll(' ', '-');
}`,
    seed: ['replaceAll', 'replace'],
    title: 'slug replaces only the first space',
    body: "`slug('One Two Three')` returns `'one-two three'`. It should return `'one-two-three'`.",
    visible: [["'Hello World'", "'hello-world'"]],
    hidden: [
      ["'a B c D e'", "'a-b-c-d-e'"],
      ["'Word'", "'word'"],
    ],
  },
  {
    name: 'ascending',
    source: `export function ascending(numbers) {
  return [...numbers].sort((a, b) => a - b);
}`,
    seed: ['(a, b) => a - b', ''],
    title: 'ascending sorts numbers as text',
    body: '`ascending([10, 9, 1])` returns `[1, 10, 9]`. It should return `[1, 9, 10]`.',
    visible: [['[3, 1, 2]', '[1, 2, 3]']],
    hidden: [
      ['[100, 20, 3]', '[3, 20, 100]'],
      ['[-1, -2, 0]', '[-2, -1, 0]'],
    ],
  },
  {
    name: 'isLeapYear',
    source: `export function isLeapYear(year) {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}`,
    seed: ['(year % 100 !== 0 || year % 400 === 0)', 'year % 100 !== 0'],
    title: 'isLeapYear is wrong for years that divide by 400',
    body: '`isLeapYear(2000)` returns false. It should return true.',
    visible: [
      ['2024', 'true'],
      ['2023', 'false'],
    ],
    hidden: [
      ['2400', 'true'],
      ['1600', 'true'],
      ['1900', 'false'],
    ],
  },
  {
    name: 'pageCount',
    source: `export function pageCount(items, perPage) {
  return Math.ceil(items / perPage);
}`,
    seed: ['ceil', 'floor'],
    title: 'pageCount leaves out a last page that is not full',
    body: '`pageCount(25, 10)` returns 2. It should return 3.',
    visible: [['20, 10', '2']],
    hidden: [
      ['1, 10', '1'],
      ['7, 3', '3'],
      ['0, 10', '0'],
    ],
  },
  {
    name: 'retries',
    source: `export function retries(options) {
  return options.retries ?? 3;
}`,
    seed: ['??', '||'],
    title: 'retries cannot be set to zero',
    body: '`retries({ retries: 0 })` returns 3. It should return 0.',
    visible: [
      ['{}', '3'],
      ['{ retries: 5 }', '5'],
    ],
    hidden: [
      ['{ retries: 0, seconds: 9 }', '0'],
      ['{ retries: null }', '3'],
      ['{ retries: 1 }', '1'],
    ],
  },
  {
    name: 'extension',
    source: `export function extension(file) {
  const dot = file.lastIndexOf('.');
  return dot === -1 ? '' : file.slice(dot + 1);
}`,
    seed: ['lastIndexOf', 'indexOf'],
    title: 'extension is wrong for a name with several dots',
    body: "`extension('app.min.js')` returns `'min.js'`. It should return `'js'`.",
    visible: [["'notes.txt'", "'txt'"]],
    hidden: [
      ["'v1.2.3.zip'", "'zip'"],
      ["'Makefile'", "''"],
    ],
  },
  {
    name: 'average',
    source: `export function average(numbers) {
  if (numbers.length === 0) return 0;
  return numbers.reduce((total, number) => total + number, 0) / numbers.length;
}`,
    seed: ['  if (numbers.length === 0) return 0;\n', ''],
    title: 'average of no numbers is NaN',
    body: '`average([])` returns NaN. It should return 0.',
    visible: [['[2, 4]', '3']],
    hidden: [
      ['[]', '0'],
      ['[5]', '5'],
      ['[1, 2]', '1.5'],
    ],
  },
];
