import { defineConfig } from 'vitest/config';

export default defineConfig({
  // As the build's text loader does.
  plugins: [
    {
      name: 'python-source',
      transform: (code, id) => (id.endsWith('.py') ? `export default ${JSON.stringify(code)};` : null),
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000 } },
  },
});
