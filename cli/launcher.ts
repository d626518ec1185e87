// The start of html-contract.cjs. That file holds the program as text, so that the command can be loaded from the V8
// code cache of an earlier run. Compiling it again takes a third of a check's time. A cache failure must never fail a
// run.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { attempt } from '../core/errors';
import { version } from '../package.json';

/** The bundle of `entry.ts` as a function expression. The build splits the text into parts, which V8 scans faster. */
declare const PROGRAM: string[];

type Program = (exports: unknown, require: unknown, module: unknown, filename: string, folder: string) => void;

/** A cache holds only the functions that were called, so each command that jobs use has its own cache. */
const JOB_COMMANDS = ['check', 'run', 'extract'];
const CHECKSUM_BYTES = 4;

function cachePath(command: string): string | undefined {
  const { NODE_DISABLE_COMPILE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (NODE_DISABLE_COMPILE_CACHE) return undefined;
  const folder = XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache');
  const name = [version, process.version, process.arch, JOB_COMMANDS.includes(command) ? command : 'other'].join('-');
  return isAbsolute(folder) ? join(folder, 'html-contract', 'compiled', name) : undefined;
}

/** We need our own checksum, because V8 compares only the source's length and crashes on damaged data. */
function checksumOf(source: string, data: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(data, crc32(source)));
  return checksum;
}

function readCache(path: string, source: string): Buffer | undefined {
  // The cache is executable code, so we never load one that another user owns.
  if (process.getuid && statSync(path).uid !== process.getuid()) return undefined;
  const file = readFileSync(path);
  const data = file.subarray(0, -CHECKSUM_BYTES);
  return checksumOf(source, data).equals(file.subarray(-CHECKSUM_BYTES)) ? data : undefined;
}

function writeCache(path: string, source: string, script: Script): void {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    const data = script.createCachedData();
    writeFileSync(temporary, Buffer.concat([data, checksumOf(source, data)]), { flag: 'wx', mode: 0o600 });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function compileCommand(source: string): Program {
  const path = attempt(() => cachePath(process.argv[2] ?? ''));
  const cachedData = path ? attempt(() => readCache(path, source)) : undefined;
  const script = new Script(source, { filename: __filename, cachedData });
  if (path && (!cachedData || script.cachedDataRejected)) {
    process.on('exit', () => attempt(() => writeCache(path, source, script)));
  }
  return script.runInThisContext() as Program;
}

/**
 * Library use writes no cache. We use `eval` because, unlike a `Script`, it stays inside the sandbox of a test runner
 * such as Jest.
 */
function compileLibrary(source: string): Program {
  return globalThis.eval(source) as Program; // oxlint-disable-line no-eval
}

const compile = require.main === module ? compileCommand : compileLibrary;
compile(PROGRAM.join(''))(exports, require, module, __filename, __dirname);
