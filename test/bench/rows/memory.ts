// Measures the command's peak memory on a 30 MB page.
import { CONTRACT, medianPage, type Page, peakMemory, repeated, scratch } from '../inputs';
import { megabytes, report } from '../report';

export function memory(pages: Page[]) {
  for (const page of [medianPage(pages), pages.at(-1)!]) {
    const bytes = repeated(page, 30e6);
    const cwd = scratch({ 'site.extract.yaml': CONTRACT, 'page.html': bytes });
    for (const parser of ['auto', 'spec']) {
      const peak = peakMemory(cwd, 'check', 'site.extract.yaml', 'page.html', '--json', '--parser', parser);
      report(`${megabytes(bytes.length)} of ${page.name}, parser ${parser}`, megabytes(peak), peak < 1e9);
    }
  }
}
