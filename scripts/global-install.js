import fs from 'node:fs';
import path from 'node:path';

/**
 * To prepare a git dependency, npm runs `npm install` in a temporary clone. Under `npm install -g` that inner command
 * is global too, so it replaces the package's folder with a link to the clone, which is about to be deleted. This puts
 * the folder back. It is safe only while npm unpacks nothing else there, and npm unpacks a package on its own, first,
 * when it has `bundleDependencies`: that is why package.json names one. A global install of such a package treats
 * its dependencies' optional ones as required, so package.json also names as optional the one that needs a compiler.
 * @param {string} root
 * @param {NodeJS.ProcessEnv} env
 * @returns {void}
 */
export function undoLinkToClone(root, env) {
  const { _PACOTE_NO_PREPARE_: isGitDependency, npm_config_global_prefix: prefix, npm_package_name: name } = env;
  if (!isGitDependency || !prefix || !name) return;
  const folder = path.join(prefix, 'lib', 'node_modules', name);
  const isLink = fs.lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || !fs.existsSync(folder) || fs.realpathSync(folder) !== fs.realpathSync(root)) return;
  fs.unlinkSync(folder);
  fs.mkdirSync(folder);
}
