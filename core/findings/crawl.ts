// The findings about a run over several pages.
import { plural } from '../wording';
import type { FindingTable } from './kind';

export const LIST_CHANGED_NOTE = 'The list may have changed while its pages were read.';

type NextLoop = { earlier: number; pageNumber: number; via: 'link' | 'page' | 'number' };
type ListMove = { total: string; first: number; now: unknown } | { total?: undefined };

export const CRAWL_FINDINGS = {
  'next-loop': {
    severity: 'error',
    message: (loop: NextLoop) => {
      if (loop.via === 'number')
        return `Page ${loop.pageNumber} repeats page ${loop.earlier}: the server ${loop.earlier === 1 ? 'ignores the number, or ' : ''}repeats its last page. ${loop.earlier === 1 ? 'Check the address in "next", or give' : 'Give'} the list a "count", or let "next" select the pager's link.`;
      const cause =
        loop.via === 'page'
          ? `"next" led to page ${loop.earlier} again`
          : `On page ${loop.pageNumber}, "next" leads back to ${loop.earlier === loop.pageNumber ? 'this same page' : `page ${loop.earlier}`}`;
      return `${cause}, so it would never end. Make it match nothing on the last page.`;
    },
  },
  'too-many-pages': {
    severity: 'error',
    message: ({ max, pageNumber, isGuess }: { max: number; pageNumber: number; isGuess?: boolean }) =>
      `Expected at most ${plural(max, 'page')}, but page ${pageNumber} ${isGuess ? 'is not empty' : 'links to a further one'}. Raise "max", or set "stop: true" beside it if the first pages are enough.`,
  },
  'page-limit': {
    severity: 'error',
    message: ({ max, needed }: { max: number; needed: number }) =>
      `A run may read ${plural(max, 'page')}, but this one needs at least ${needed}. Keep fewer records with "where", or raise --max-pages.`,
  },
  'list-moved': {
    severity: 'error',
    message: (move: ListMove) =>
      move.total === undefined
        ? `the first record is on the previous page too. ${LIST_CHANGED_NOTE} If every page has it, leave it out with "except".`
        : `${move.total} is ${JSON.stringify(move.now)} on this page, but was ${move.first} on the first. ${LIST_CHANGED_NOTE}`,
  },
  'redirected-link': {
    severity: 'doubt',
    message: ({ target }: { target: string }) =>
      `The link redirects to another page of this run, ${target}, so its values may not be this record's. Leave such records out with "where".`,
  },
  'same-page': {
    severity: 'doubt',
    message: ({ earlier, target }: { earlier: number; target: string }) =>
      `This address ends at the same page as address ${earlier}, ${target}, so its own records may be missing. Correct it in "url", or remove it.`,
  },
  'not-followed': {
    severity: 'doubt',
    message: ({ links }: { links: number }) =>
      `This saved page has no recording, so ${plural(links, 'link was', 'links were')} not followed, and the result is not whole. Check its URL, or record the run with "html-contract add CONTRACT URL".`,
  },
  'secret-not-read': {
    severity: 'error',
    message: ({ code }: { code: string }) =>
      `this secret field fails with ${code}. Its page is neither shown nor kept, as the secret may stand in it. To see the page, check this contract alone.`,
  },
  'links-not-read': {
    severity: 'error',
    message: ({ links, failures, isOutage }: { links: number; failures: number; isOutage: boolean }) =>
      `${plural(links, 'further link was', 'further links were')} not followed, as ${failures} pages ${isOutage ? 'in a row have failed, and their site seems to be down' : 'have failed already'}.`,
  },
  'kept-for-run': {
    severity: 'warning',
    message: ({ code, said }: { code: string; said: string }) =>
      `This page was kept for ${code}, which the page alone cannot show. The job said: ${said}`,
  },
  'not-recorded': {
    severity: 'error',
    status: 'transport-failed',
    message: () =>
      'The recording does not have this page. Record the run again, with "html-contract add CONTRACT URL".',
  },
} satisfies FindingTable;
