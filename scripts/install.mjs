// Installs the dependencies if they are missing or older than the lock file. Plain JavaScript, as nothing is there yet.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// A lock file that npm has just rewritten is a moment newer than what it installed.
const installed = modified('node_modules/.package-lock.json');
if (installed + 5000 < modified('package-lock.json')) {
  // "ci" would first remove what is there.
  const command = installed ? 'install --no-save' : 'ci';
  execSync(`npm ${command} --include=dev --ignore-scripts --no-audit --no-fund`, { stdio: 'inherit' });
}
