import { basename } from 'node:path';
import { loadContractFile } from '../../project/contracts';
import { planPythonExport } from '../../export/python/export';
import { planRuntimeExport } from '../../export/runtime';
import { planTypesExport } from '../../export/types';
import { planWrapperExport } from '../../export/wrapper';
import type { ParamsOf } from '../protocol';
import { keyOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import type { Draft } from './draft';

export function planExport(_: Workspace, { contract, target, textOnly }: ParamsOf<'htmlContract/planExport'>): Draft {
  const file = loadContractFile(keyOf(contract));
  const changes = {
    runtime: () => planRuntimeExport(file.folder),
    python: () => planPythonExport(file, { textOnly }),
    types: () => planTypesExport(file),
    wrapper: () => planWrapperExport(file),
  }[target]();
  const names = changes.map(({ path }) => basename(path)).join(' and ');
  return {
    changes,
    summary: names ? `Wrote ${names} beside ${basename(file.path)}.` : 'The exported files are current.',
  };
}
