import type { Page } from 'playwright-core';

/** Returns helpers for the user's actions in the Jobs view and in a job's report. */
export function jobsView(page: Page) {
  const icon = page.locator('.activitybar .action-item:has(.codicon-pulse)');
  const rows = page.locator('.sidebar .customview-tree .monaco-list-row');
  const row = (text: string | RegExp) => rows.filter({ hasText: text }).first();
  /** Returns the visible report, even if other panels are open. */
  const report = async () => {
    for (;;) {
      for (const frame of page.frames())
        if (
          await frame
            .locator('script[src$="report.js"]')
            .count()
            .catch(() => 0)
        )
          return frame;
      await page.waitForTimeout(100);
    }
  };
  return {
    show: () => icon.click(),
    badge: icon.locator('.badge-content'),
    rows,
    row,
    report,
    async checkNow(name: string) {
      await row(name).hover();
      await row(name).getByRole('button', { name: 'Check Now' }).click();
    },
    press: async (label: string) => (await report()).getByRole('button', { name: label, exact: true }).click(),
    says: async (text: string | RegExp) => (await report()).getByText(text).first().waitFor(),
  };
}
