// The findings about a run compared with its baseline.
import type { FindingTable } from './kind';

export const BASELINE_FINDINGS = {} satisfies FindingTable;
