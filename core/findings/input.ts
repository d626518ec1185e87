// The findings about a page's bytes, their decoding and parsing.
import type { FindingTable } from './kind';

export const INPUT_FINDINGS = {} satisfies FindingTable;
