import { basename } from 'node:path';
import { analyse } from '../../core/analyse';
import { plural } from '../../core/wording';
import { loadContractFile, nameFromPage } from '../../project/contracts';
import { failedPageOf, shrinkPage } from '../../project/repair';
import type { ParamsOf, Report, ReportItem } from '../protocol';
import { keyOf, uriOf } from '../uris';
import type { Workspace } from '../workspace/workspace';
import { fixtureDraft } from './author';
import type { Draft } from './draft';
import { pageInput } from './page-input';

export function shrink(workspace: Workspace, asked: ParamsOf<'htmlContract/shrink'>): Draft & { report: Report } {
  const root = loadContractFile(keyOf(asked.contract));
  const first = pageInput(workspace, asked.uri, root.contract.config.input);
  const failed = failedPageOf(root, { input: first.bytes, path: first.path });
  const {
    file,
    page: { input: original, path },
  } = failed;
  const fileName = failed.isLinked ? basename(path!) : first.fileName;
  const params = { ...asked, contract: uriOf(file.path) };
  const { input, given, status, errors, kept, isUnfinished } = shrinkPage(failed, workspace.task.report);
  const bytes = Buffer.from(input);
  const texts = new Map(
    kept.map(({ place, text }) => [`${place} ${text}`, place === 'text' ? text : `${place}: ${text}`]),
  );
  const itemOf = (tone: ReportItem['tone']) => (title: string) => ({ tone, title });
  const small = `${nameFromPage(fileName)}-small.html`;
  const report: Report = {
    title: `Shrink: ${fileName}`,
    summary: `Shrunk from ${original.length} to ${plural(bytes.length, 'byte')}. The status is still ${status}.${isUnfinished ? ' The search gave up before it was done.' : ''}`,
    action: 'Add as Fixture',
    sections: [
      { heading: 'Original text that had to stay: review it', items: [...texts.values()].map(itemOf('neutral')) },
      { heading: 'How it fails', items: errors.map(({ message }) => message).map(itemOf('bad')) },
      {
        heading: 'The small page',
        items: [{ tone: 'neutral', title: small, code: analyse(bytes, file.contract, given).source }],
      },
    ],
  };
  const page = { bytes, fileName: small, given };
  return { ...fixtureDraft(file, page, params, 'fixture'), source: { page, params }, report };
}
