// The findings about a page as a whole: its text, its rules and the built-in signs.
import type { FindingTable } from './kind';

export const PAGE_FINDINGS = {
  'relative-link': {
    severity: 'warning',
    message: () => 'Relative links are written as they stand. Set "url" in the contract to make them absolute.',
  },
} satisfies FindingTable;
