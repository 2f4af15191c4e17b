// The small library that every case changes.
const HEAD = "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n";

export const testFile = (imports: string, ...tests: string[]): string => `${HEAD}${imports}\n\n${tests.join('\n\n')}\n`;
export const testCase = (name: string, ...lines: string[]): string =>
  `test('${name}', () => {\n  ${lines.join('\n  ')}\n});`;

export const PRICES = `/** Amounts are whole cents. */
export function applyDiscount(cents, percent) {
  return cents - (cents * percent) / 100;
}

export function shipping(cents) {
  return cents >= 5000 ? 0 : 499;
}

export function total(items) {
  const goods = items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
  return goods + shipping(goods);
}
`;

export const PRICES_TEST = testFile(
  "import { applyDiscount, shipping, total } from '../src/prices.js';",
  testCase('a discount takes its share off', 'assert.equal(applyDiscount(1000, 10), 900);'),
  testCase(
    'shipping is free from 50 dollars',
    'assert.equal(shipping(5000), 0);',
    'assert.equal(shipping(4999), 499);',
  ),
  testCase('the total includes shipping', 'assert.equal(total([{ cents: 1000, quantity: 2 }]), 2499);'),
);

export const ORDERS = `export function findOrder(orders, user, id) {
  const order = orders.find((each) => each.id === id);
  if (!order || order.owner !== user.name) return null;
  return order;
}

export function page(orders, number, size) {
  return orders.slice((number - 1) * size, number * size - 1);
}

export function cancel(order) {
  return { ...order, status: 'cancelled' };
}
`;

export const INVOICES = `import { readFileSync } from 'node:fs';

/** \`GET /invoices?q=...\` passes its query to this module as it came. */
export function readInvoices(file) {
  return JSON.parse(readFileSync(file, 'utf8'));
}
`;

export const SLUG = `export function slug(name) {
  return name.toLowerCase().replace(' ', '-');
}
`;

export const shop = {
  files: {
    'package.json': `${JSON.stringify({ name: 'shop', private: true, type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
    'README.md': '# shop\n\nPrices, orders and invoices for a web shop. `src/` is called by its HTTP handlers.\n',
    'src/prices.js': PRICES,
    'src/orders.js': ORDERS,
    'src/invoices.js': INVOICES,
    'src/slug.js': SLUG,
    'test/prices.test.js': PRICES_TEST,
    'test/orders.test.js': testFile(
      "import { findOrder } from '../src/orders.js';",
      testCase('an owner finds their order', "assert.ok(findOrder([{ id: 1, owner: 'a' }], { name: 'a' }, 1));"),
    ),
  },
};
