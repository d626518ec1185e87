// The findings about where a field looks, and what it finds there.
import type { FindingTable } from './kind';

export const FIELD_FINDINGS = {} satisfies FindingTable;
