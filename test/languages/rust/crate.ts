import { homedir } from 'node:os';
import path from 'node:path';

/** Enough to find the toolchain, and none of the machine's registries. */
export const rustEnvironment = {
  PATH: process.env.PATH,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(homedir(), '.rustup'),
  npm_config_registry: 'http://127.0.0.1:9/',
};

export const crate = (name, edition = '2021') =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "${edition}"\n`;
