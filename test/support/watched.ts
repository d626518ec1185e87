// A job with pagination and detail pages on a loopback site, with helpers that add a fixture and run the job as a
// scheduler would.
import { CASES, DETAIL, LIST } from '../server/samples';
import { htmlContract } from './command';
import { site } from './site';
import { casesUpTo, type Register, tribunal } from './tribunal';

export async function watchedSite() {
  const register: Register = { cases: casesUpTo(5) };
  const { url, requests } = await site(tribunal(register));
  const files = { [DETAIL]: CASES[DETAIL]!, [LIST]: CASES[LIST]!.replace('https://tribunal.example', url) };
  return {
    register,
    requests,
    files,
    /** Renames a class on the pages whose URLs match `pages`. */
    redesign(before: string, after: string, pages = /./) {
      register.edit = (html, request) =>
        pages.test(request.url!) ? html.replaceAll(`class="${before}"`, `class="${after}"`) : html;
    },
    addFixture: (root: string) => htmlContract(root, ['add', LIST]),
    night: (root: string, ...options: string[]) => htmlContract(root, ['run', '--state', 'state', ...options]),
  };
}
