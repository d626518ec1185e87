// The findings about one value: its steps, type and constraints.
import type { FindingTable } from './kind';

export const VALUE_FINDINGS = {} satisfies FindingTable;
