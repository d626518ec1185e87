// The findings about reading a file or downloading a page.
import type { FindingTable } from './kind';

export const DOWNLOAD_FINDINGS = {} satisfies FindingTable;
