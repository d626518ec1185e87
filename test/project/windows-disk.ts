// Simulates Windows drives and network shares in a temporary folder: `D:\Pages\a.html` is stored as `d/pages/a.html`.
import { createRequire } from 'node:module';

// `require` bypasses the test file's module mocks.
const load = createRequire(import.meta.url);
const fs = load('node:fs');
const { join, win32 } = load('node:path');
const { tmpdir } = load('node:os');
const realGlobs = load('tinyglobby');

let root = '';
/**
 * The files that are locked, by real path: the error code, and how many attempts to replace or delete the file fail
 * with it.
 */
const inUse = new Map<string, { code: string; tries: number }>();

const real = (path: string): string => join(root, ...win32.resolve(path).toLowerCase().split(/[\\:]/));

function refuseIfInUse(path: string) {
  const use = inUse.get(real(path));
  if (use && use.tries-- > 0) throw Object.assign(new Error(use.code), { code: use.code });
}

const takingPaths = 'exists stat open readFile writeFile readdir readlink rmdir unlink utimes'.split(' ');

function realpathSync(path: string) {
  fs.statSync(real(path));
  return win32.resolve(path);
}

/** A replacement for node:fs. */
export const windowsFs = {
  ...fs,
  ...Object.fromEntries(
    takingPaths.map((name) => [
      `${name}Sync`,
      (path, ...rest) => fs[`${name}Sync`](typeof path === 'string' ? real(path) : path, ...rest),
    ]),
  ),
  realpathSync: Object.assign(realpathSync, { native: realpathSync }),
  mkdirSync: (path, options) => fs.mkdirSync(real(path), options) && win32.toNamespacedPath(path),
  renameSync(from, to) {
    refuseIfInUse(to);
    fs.renameSync(real(from), real(to));
  },
  rmSync(path, options) {
    refuseIfInUse(path);
    fs.rmSync(real(path), options);
  },
};

/** A replacement for tinyglobby, which returns forward slashes even on Windows. */
export const windowsGlobs = {
  ...realGlobs,
  globSync: (pattern, { cwd, absolute, ...options }) =>
    realGlobs
      .globSync(pattern, { ...options, cwd: real(cwd), fs: undefined })
      .map((path) => (absolute ? win32.resolve(cwd, path).replaceAll('\\', '/') : path)),
};

export const disk = {
  mount() {
    root = fs.mkdtempSync(join(tmpdir(), 'html-contract-windows-'));
    inUse.clear();
  },
  unmount: () => fs.rmSync(root, { recursive: true }),
  write(files: Record<string, string>) {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(real(win32.dirname(path)), { recursive: true });
      fs.writeFileSync(real(path), content);
    }
  },
  /** Maps each file in a folder to its content, and each subfolder to null. */
  contentOf: (folder: string) =>
    Object.fromEntries(
      fs
        .readdirSync(real(folder), { withFileTypes: true })
        .map((entry) => [entry.name, entry.isFile() ? fs.readFileSync(join(real(folder), entry.name), 'utf8') : null]),
    ),
  /** Locks a file, as another program would, so that the next `tries` attempts to replace or delete it fail. */
  holdOpen: (path: string, code: string, tries = Infinity) => void inUse.set(real(path), { code, tries }),
};
