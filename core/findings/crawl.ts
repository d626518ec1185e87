// The findings about a run over several pages.
import type { FindingTable } from './kind';

export const CRAWL_FINDINGS = {} satisfies FindingTable;
