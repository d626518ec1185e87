import type { Config } from '../contract/schema';
import type { Finding, Status } from '../result';
import type { PageText } from '../text/page-text';
import { checkRequirement, missingRoot } from './requirements';
import { findMarker } from './search';
import { errorPageSign, shellSign } from './signs';
import { anchorOf, violation } from './violation';

/** Decides the status of a parsed page. Findings go into `findings` as they arise, so a timeout loses none. */
export function judge(page: PageText, config: Config, findings: Finding[]): Status {
  const errorMarkers = rejections(page, config);
  findings.push(...errorMarkers);
  if (errorMarkers.length > 0) return 'error-page';

  if (page.isRootMissing) findings.push(missingRoot(page));
  else if (!page.normalized().text) {
    findings.push(violation('empty-text', 'Expected some text, but none was extracted.', 'text', anchorOf(page)));
  }
  config.require.forEach((requirement, index) => {
    // Without its root there is no text for the other kinds of rule to be true or false of.
    if (page.isRootMissing && requirement.select === undefined) return;
    const finding = checkRequirement(page, requirement, `require[${index}]`);
    if (finding) findings.push(finding);
  });
  if (!findings.some(({ severity }) => severity === 'error')) return 'ok';

  const shell = config.builtInSigns ? shellSign(page) : undefined;
  if (shell) findings.unshift(shell);
  return shell ? 'needs-browser' : 'contract-failed';
}

function rejections(page: PageText, { reject, builtInSigns }: Config): Finding[] {
  const findings = reject.flatMap((marker, index) => {
    const rule = `reject[${index}]`;
    const found = findMarker(page, marker, rule);
    return found
      ? violation('rejected', `Found ${found.what}, which marks an error page.`, rule, found.range, marker.message)
      : [];
  });
  const sign = builtInSigns && findings.length === 0 ? errorPageSign(page) : undefined;
  return sign ? [sign] : findings;
}
