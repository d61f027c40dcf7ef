import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/**
 * Puts the package's built files in a project of their own, beside only the dependencies that it
 * declares. The optional pseudo-terminal is left out.
 */
export function installPackage() {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const project = mkdtempSync(join(tmpdir(), 'streamscope-package-'));
  const installed = join(project, 'node_modules/streamscope');
  for (const file of [...manifest.files.filter((file) => file[0] !== '!'), 'package.json']) {
    cpSync(file, join(installed, file), { recursive: true });
  }
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link, 'junction');
  }
  return { project, installed, command: join(installed, manifest.bin.streamscope) };
}
