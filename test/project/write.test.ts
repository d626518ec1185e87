import { renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { writeFiles } from '../../project/file-changes';
import { workspace } from '../support/workspace';

vi.mock('node:fs', async (original) => ({ ...(await original()), renameSync: vi.fn() }));

test.skipIf(process.platform === 'win32')('only on Windows is a refused rename tried again', () => {
  const path = workspace({ 'a.json': 'old' }).path('a.json');
  vi.mocked(renameSync).mockImplementation(() => {
    throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
  });
  expect(() => writeFiles([{ path, content: 'new' }])).toThrow(`Cannot write ${path}: operation not permitted.`);
  expect(renameSync).toHaveBeenCalledTimes(1);
});
