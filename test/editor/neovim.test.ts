import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { COMMAND, PROJECT, run } from '../support/command';
import { isAvailable } from '../support/tools';
import { workspace } from '../support/workspace';

const PROBE = `
local function codes()
  return vim.tbl_map(function(item) return item.code .. '@' .. item.lnum end, vim.diagnostic.get(0))
end
vim.cmd('edit news/a.html')
vim.wait(30000, function() return #codes() == 1 end)
local before = codes()
vim.api.nvim_buf_set_lines(0, 0, 1, false, { '<h2>Weather</h2>' })
vim.wait(30000, function() return #codes() == 2 end)
local after = codes()
table.sort(after)
vim.cmd('split news.extract.yaml')
local position = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 1, character = 15 } }
local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/hover', position, 30000))
io.stdout:write(vim.json.encode({ before, after, answer.result.contents.value }))
`;

test.runIf(isAvailable(which.sync('nvim', { nothrow: true }), 'The Neovim test', 'nvim on PATH'))(
  "the manual's Neovim set-up works",
  async () => {
    const setup = /```lua\n([^]*?)```/.exec(readFileSync(join(PROJECT, 'docs/other-editors.md'), 'utf8'))![1]!;
    const folder = workspace({
      'init.lua': setup.replace(
        "'html-contract', 'lsp'",
        [process.execPath, COMMAND, 'lsp'].map((word) => JSON.stringify(word)).join(),
      ),
      'probe.lua': PROBE,
      'news.extract.yaml': 'version: 1\ntext: { skip: nav }\nrequire: [{ heading: News }]\n',
      'news/a.html': '<h1>News</h1>\n<nav>Menu</nav>\n',
    });
    const { stdout, stderr } = await run(
      'nvim',
      ['--headless', '-n', '-i', 'NONE', '-u', 'init.lua', '-c', 'luafile probe.lua', '-c', 'qall!'],
      folder.root,
    );
    expect(JSON.parse(stdout || JSON.stringify(stderr))).toEqual([
      ['skipped@1'],
      ['missing-heading@0', 'skipped@1'],
      '- ` a.html `: 1 match: ` Menu `',
    ]);
  },
);
