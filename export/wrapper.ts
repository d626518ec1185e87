import { join, resolve } from 'node:path';
import { type FileChange, changesToWriteFile } from '../project/file-changes';
import type { ContractFile } from '../project/contracts';
import { portablePath } from '../project/files';
import { moduleNameOf } from './python/export';
import { fillDeclarations } from './python/literal';
import template from './python/wrapper.py';
import { runtimeExportChanges, RUNTIME_NAME } from './runtime';
import { pythonTypes } from './types';

/**
 * Returns the file changes that write `NAME_job.py` and the runtime that it calls, in `out` or else beside the
 * contract. The module includes the contract's types.
 */
export function wrapperExportChanges(file: ContractFile, out = file.folder): FileChange[] {
  const folder = resolve(out);
  const { source: types, prefix } = pythonTypes(file);
  const source = fillDeclarations(template.replaceAll('\r', ''), {
    CONTRACT: portablePath(folder, file.path),
    RUNTIME: RUNTIME_NAME,
  })
    .replace('Callable, Optional, Union', 'Callable, Literal, Optional, TypedDict, Union')
    .replace('Passed = Any\nResult = Any', () => `${types}\n\nPassed = ${prefix}Passed\nResult = ${prefix}Result`);
  return [
    ...changesToWriteFile(join(folder, `${moduleNameOf(file.name, 'job')}.py`), source),
    ...runtimeExportChanges(folder, file.contract),
  ];
}
