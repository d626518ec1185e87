import { basename } from 'node:path';
import { loadContractFile } from '../../project/contracts';
import { planPythonExport } from '../../export/python/export';
import { planRuntimeExport } from '../../export/runtime';
import type { ParamsOf } from '../protocol';
import { keyOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import type { Draft } from './draft';

export function planExport(_: Workspace, { contract, target, textOnly }: ParamsOf<'htmlContract/planExport'>): Draft {
  const file = loadContractFile(keyOf(contract));
  const changes = target === 'python' ? planPythonExport(file, { textOnly }) : planRuntimeExport(file.folder);
  const names = changes.map(({ path }) => basename(path)).join(' and ');
  return {
    changes,
    summary: names ? `Wrote ${names} beside ${basename(file.path)}.` : 'The exported files are current.',
  };
}
