// Runs JavaScript in QuickJS, compiled to WebAssembly, which can access nothing except the imports below. The wrapper
// in quickjs-wasi can only start asynchronously, while `check` is synchronous. This file therefore calls the module's
// exports directly, and the package's version is pinned.
import { lazy } from '../memo';

export const MEMORY_LIMIT_MB = 256;
const STACK_LIMIT_BYTES = 256 * 1024;
/**
 * Enables all of QuickJS's optional built-ins except WeakRef, performance and DOMException, which vary from run to run.
 */
const INTRINSICS = ~((1 << 9) | (1 << 10) | (1 << 11));
const WASI_NOT_SUPPORTED = 52;

type Pointer = number;

interface QuickJsExports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  wasm_malloc(size: number): Pointer;
  wasm_free(pointer: Pointer): void;
  qjs_init2(intrinsics: number): number;
  qjs_set_memory_limit(bytes: number): void;
  qjs_set_max_stack_size(bytes: number): void;
  qjs_eval(code: Pointer, length: number, fileName: Pointer, flags: number): Pointer;
  qjs_call(callee: Pointer, self: Pointer, count: number, values: Pointer): Pointer;
  qjs_new_string(text: Pointer, length: number): Pointer;
  qjs_new_host_function(name: Pointer, length: number, arity: number): Pointer;
  qjs_get_undefined(): Pointer;
  qjs_is_string(value: Pointer): number;
  qjs_get_string(value: Pointer): Pointer;
  qjs_free_cstring(text: Pointer): void;
}

export interface Script {
  /** The source of a function `(input, askHost) => output`. It exchanges only JSON text with the host. */
  code: string;
  input: string;
  onHostCall: (request: string) => string;
  /** The fixed time that the script's clock returns, in milliseconds since 1970. */
  nowMs: number;
}

const compiledModule = lazy(() => new WebAssembly.Module(require('./quickjs-wasm.cjs') as BufferSource));

/** Runs a script in a new instance, so that scripts share no state. Returns undefined if the script throws. */
export function runScript({ code, input, onHostCall, nowMs }: Script): string | undefined {
  const unsupported = (): number => WASI_NOT_SUPPORTED;
  const returnZero = (): number => 0;
  const instance = new WebAssembly.Instance(compiledModule(), {
    env: {
      host_call: (_name: Pointer, _length: number, _self: Pointer, _count: number, values: Pointer) =>
        newString(onHostCall(textOf(view().getUint32(values, true)))),
      host_get_timezone_offset: returnZero,
      host_interrupt: returnZero,
      host_promise_rejection: returnZero,
      host_module_normalize: returnZero,
      host_module_load: returnZero,
    },
    wasi_snapshot_preview1: {
      clock_time_get: (_clock: number, _precision: bigint, nanoseconds: Pointer) => {
        view().setBigInt64(nanoseconds, BigInt(nowMs) * 1_000_000n, true);
        return 0;
      },
      random_get: returnZero,
      fd_close: unsupported,
      fd_fdstat_get: unsupported,
      fd_seek: unsupported,
      fd_write: unsupported,
    },
  });
  const engine = instance.exports as unknown as QuickJsExports;

  // The memory's buffer is replaced whenever it grows, so a new view is made for each access.
  const view = (): DataView => new DataView(engine.memory.buffer);
  const bytes = (): Buffer => Buffer.from(engine.memory.buffer);
  const write = (text: string): [Pointer, length: number] => {
    const length = Buffer.byteLength(text);
    const pointer = engine.wasm_malloc(length + 1);
    bytes().write(`${text}\0`, pointer);
    return [pointer, length];
  };
  const newString = (text: string): Pointer => {
    const [pointer, length] = write(text);
    const value = engine.qjs_new_string(pointer, length);
    engine.wasm_free(pointer);
    return value;
  };
  const textOf = (value: Pointer): string => {
    const start = engine.qjs_get_string(value);
    const text = start ? bytes().toString('utf8', start, bytes().indexOf(0, start)) : '';
    engine.qjs_free_cstring(start);
    return text;
  };

  engine._initialize();
  engine.qjs_init2(INTRINSICS);
  engine.qjs_set_memory_limit(MEMORY_LIMIT_MB * 2 ** 20);
  engine.qjs_set_max_stack_size(STACK_LIMIT_BYTES);
  const main = engine.qjs_eval(...write(code), write('expression')[0], 0);
  const values = [newString(input), engine.qjs_new_host_function(...write('askHost'), 1)];
  const argv = engine.wasm_malloc(values.length * 4);
  values.forEach((value, index) => view().setUint32(argv + index * 4, value, true));
  const output = engine.qjs_call(main, engine.qjs_get_undefined(), values.length, argv);
  return engine.qjs_is_string(output) ? textOf(output) : undefined;
}
