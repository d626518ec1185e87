import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND, PROJECT, run } from '../support/command';
import { isAvailable } from '../support/tools';
import { workspace } from '../support/workspace';

const NVIM = process.env.HTML_CONTRACT_NVIM ?? 'nvim';
const CLEAN = ['--headless', '-n', '-i', 'NONE'];
const isRecent =
  spawnSync(NVIM, [...CLEAN, '-u', 'NONE', '-c', 'if has("nvim-0.10") | quit | endif | cquit']).status === 0;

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
io.stdout:write(vim.json.encode({ before, after, answer.result.contents.value, #vim.lsp.get_clients() }))
`;

test.runIf(isAvailable(isRecent, 'The Neovim test', 'Neovim 0.10 or later, as HTML_CONTRACT_NVIM or on PATH'))(
  "the manual's Neovim set-up works, with one server for all buffers and no notice of a deprecation",
  async () => {
    const folder = workspace({
      'init.lua': /```lua\n([^]*?)```/.exec(readFileSync(join(PROJECT, 'docs/other-editors.md'), 'utf8'))![1]!,
      'probe.lua': PROBE,
      'news.extract.yaml': 'version: 1\ntext: { skip: nav }\nrequire: [{ heading: News }]\n',
      'news/a.html': '<h1>News</h1>\n<nav>Menu</nav>\n',
    });
    symlinkSync(COMMAND, folder.path('html-contract'));
    const env = { PATH: folder.root + delimiter + process.env.PATH, XDG_STATE_HOME: folder.path('state') };
    const args = [...CLEAN, '-u', 'init.lua', '-c', 'luafile probe.lua', '-c', 'qall!'];
    const { stdout, stderr } = await run(NVIM, args, folder.root, '', env);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout)).toEqual([
      ['skipped@1'],
      ['missing-heading@0', 'skipped@1'],
      '- ` a.html `: 1 match: ` Menu `',
      1,
    ]);
  },
);
