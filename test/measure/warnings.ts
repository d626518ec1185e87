// How often does each warning fire on real contracts? Usage: warnings.ts FOLDER
// Each subfolder has a site.extract.yaml, which is checked on the pages beside it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, loadContract } from '../../library/library';

const root = process.argv[2]!;
const sites = readdirSync(root);
const sitesByWarning = new Map<string, Set<string>>();
for (const site of sites) {
  const contract = loadContract(join(root, site, 'site.extract.yaml'));
  for (const page of readdirSync(join(root, site)).filter((name) => name.endsWith('.html'))) {
    const { status, findings } = check(readFileSync(join(root, site, page)), contract);
    for (const { code, message } of findings.filter(({ severity }) => severity === 'warning')) {
      console.log(`${site}/${page} (${status}) ${code}: ${message}`);
      const key = `${code} on ${page}`;
      sitesByWarning.set(key, (sitesByWarning.get(key) ?? new Set()).add(site));
    }
  }
}
for (const [key, { size }] of sitesByWarning) console.log(`${key}: ${size} of ${sites.length} contracts`);
