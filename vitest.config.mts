import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** They call the sources in process, and need no build. */
const UNIT = ['test/{core,assist,project,server}/**/*.test.ts', 'test/editor/grammar.test.ts'];
/** Those in the folders above that start the built command or other Nodes. */
const NOT_UNIT = [
  'test/server/commands/tests.test.ts',
  'test/server/stdio/*.test.ts',
  'test/core/types/{machine,nodes}.test.ts',
];
/** They replace modules of Node, so they cannot share theirs with other files. */
const MOCKING = ['test/project/{windows,write}.test.ts'];
const NOT_IN_BROWSER = ['test/editor/{grammar,neovim}.test.ts'];

export default defineConfig({
  // As the build's text loader does.
  plugins: [
    {
      name: 'python-source',
      transform: (code, id) => (id.endsWith('.py') ? `export default ${JSON.stringify(code)};` : null),
    },
  ],
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000 } },
    maxWorkers: availableParallelism(),
    // A worker imports the sources once, not once for each file.
    isolate: false,
    projects: [
      { extends: true, test: { name: 'unit', include: UNIT, exclude: [...NOT_UNIT, ...MOCKING] } },
      { extends: true, test: { name: 'unit-isolated', include: MOCKING, isolate: true } },
      {
        extends: true,
        test: {
          name: 'built',
          include: [
            'test/*.test.ts',
            'test/!(core|assist|project|server|editor)/**/*.test.ts',
            'test/editor/neovim.test.ts',
            ...NOT_UNIT,
          ],
        },
      },
      {
        extends: true,
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          exclude: NOT_IN_BROWSER,
          globalSetup: 'test/editor/support/setup.ts',
          // One window at a time, after all other tests: the windows share the editor's settings and the browser's profile.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
