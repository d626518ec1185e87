// Sanitizing cannot clean a page's folder of images and frames, so that folder must stay out of a commit.
import { expect, test } from 'vitest';
import { htmlContract, run } from '../support/command';
import { workspace } from '../support/workspace';

test("git ignores a sanitized fixture's assets, which stay on disk", async () => {
  const folder = workspace({
    'a.extract.yaml': 'version: 1\nfields: { title: h1 }',
    'a/my page.html': '<h1>Orders</h1><p>ann@example.org</p><iframe src="my page_files/me.html"></iframe>',
    'a/my page_files/me.html': '<p>ann@example.org',
  });
  const { code } = await htmlContract(folder.root, [
    'add',
    'a.extract.yaml',
    'a/my page.html',
    '--sanitize',
    '--force',
  ]);
  await run('git', ['init', '-q'], folder.root);
  const { stdout } = await run('git', ['ls-files', '--others', '--exclude-standard', 'a'], folder.root);
  expect([code, stdout]).toEqual([0, 'a/my page.a.expected.json\na/my page.html\n']);
  expect(folder.read('a/my page_files/me.html')).toBe('<p>ann@example.org');
});
