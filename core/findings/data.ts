// The findings about JSON and JSON-LD.
import type { FindingTable } from './kind';

export const DATA_FINDINGS = {} satisfies FindingTable;
