// Drives and shares as Windows has them, kept in a temporary folder: `D:\Pages\a.html` is `d/pages/a.html` there.
import { createRequire } from 'node:module';

// Past the mocks of the test file.
const load = createRequire(import.meta.url);
const fs = load('node:fs');
const { join, win32 } = load('node:path');
const { tmpdir } = load('node:os');
const realGlobs = load('tinyglobby');

let root = '';
/** By path on the real disk: the error that the next tries to replace or remove a file get. */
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

/** In place of node:fs. */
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

/** In place of tinyglobby, which gives forward slashes on Windows too. */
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
  /** Each file in a folder with its content, and each folder with null. */
  contentOf: (folder: string) =>
    Object.fromEntries(
      fs
        .readdirSync(real(folder), { withFileTypes: true })
        .map((entry) => [entry.name, entry.isFile() ? fs.readFileSync(join(real(folder), entry.name), 'utf8') : null]),
    ),
  /** As another program would, for this many tries. */
  holdOpen: (path: string, code: string, tries = Infinity) => void inUse.set(real(path), { code, tries }),
};
