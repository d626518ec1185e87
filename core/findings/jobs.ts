// The findings about jobs, their contracts and their hooks.
import type { FindingTable } from './kind';

export const JOB_FINDINGS = {} satisfies FindingTable;
