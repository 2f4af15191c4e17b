import fs from 'node:fs';
import path from 'node:path';

/**
 * The compiler never deletes the output of a source file that is gone.
 * @param {string} root
 * @returns {void}
 */
export function removeBuild(root) {
  fs.rmSync(path.join(root, 'dist'), { recursive: true, force: true });
}

/**
 * Puts prompts and other data beside the compiled code that reads them.
 * @param {string} root
 * @returns {void}
 */
export function copyAssets(root) {
  fs.cpSync(path.join(root, 'src'), path.join(root, 'dist'), {
    recursive: true,
    filter: (file) => !file.endsWith('.ts'),
  });
}
