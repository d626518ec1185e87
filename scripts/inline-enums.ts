import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';
import { html, InsertionMode, Token } from 'parse5';

/** By the names that parse5's tree builder has for them. */
const ENUMS: Record<string, Record<string, unknown>> = {
  $: html.TAG_ID,
  NS: html.NS,
  InsertionMode,
  TokenType: Token.TokenType,
};

/** Puts values in place of parse5's enum members. V8 then jumps to a `case`, where it would try a hundred in turn. */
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
