import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';
import { html, InsertionMode, Token } from 'parse5';

/** The enums, under the names that parse5's tree builder imports them as. */
const ENUMS: Record<string, Record<string, unknown>> = {
  $: html.TAG_ID,
  NS: html.NS,
  InsertionMode,
  TokenType: Token.TokenType,
};

/**
 * Replaces parse5's enum members with their values. V8 then compiles a `switch` to a jump table, and does not test a hundred
 * cases in turn. Without this plugin, the benchmark's `extract` row takes 6 to 10% longer.
 */
export const inlineEnums: Plugin = {
  name: 'inline-enums',
  setup(build) {
    build.onLoad({ filter: /parse5[\\/]dist[\\/]parser[\\/][\w-]+\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /(?<![\w.$])([\w$]+)\.([A-Z][A-Z\d_]*)\b/g,
        (written, name: string, member: string) => JSON.stringify(ENUMS[name]?.[member]) ?? written,
      ),
    }));
  },
};
