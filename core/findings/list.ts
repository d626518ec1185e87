// The findings about lists, tables and their records.
import type { FindingTable } from './kind';

export const LIST_FINDINGS = {} satisfies FindingTable;
