// A fake website for the `cases` sample. Every page is generated from a list of cases that a test can change.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';

const TITLES = [
  'Harbour Lane Bakery v Northgate Estates',
  'Rooftop signs at 14 Mill Street',
  'Alder Court Residents v City Waterworks',
  'Night market licence, Old Quay',
  'Footpath 31 diversion order',
  'Felling of two limes, Chapel Green',
  'Mooring fees at the East Basin',
  'Change of use, former tram depot',
  'Noise limits for the Linden Hall',
];
const MEMBERS = ['Panel A', 'Panel B', 'Panel C'];

/** Generates a case. A case with a higher number has a later filing date. */
export function caseNumbered(number: number) {
  return {
    id: `26-${100 + number}`,
    title: TITLES[(number - 1) % TITLES.length]!,
    filed: new Date(Date.UTC(2026, 0, 5 * number)).toISOString().slice(0, 10),
    views: 400 - ((number * 37) % 300),
    stage: number % 3 === 1 ? 'Filed' : 'Listed',
    hearing: number % 3 === 1 ? undefined : `${(number % 27) + 1} April 2026`,
    member: MEMBERS[number % MEMBERS.length]!,
  };
}
export type Case = ReturnType<typeof caseNumbered>;

/** Generates the cases numbered 1 to `count`, newest first. */
export const casesUpTo = (count: number) => Array.from({ length: count }, (_, at) => caseNumbered(count - at));

function page(title: string, main: string) {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <title>${title} | Eastmere Tribunal</title>
  </head>
  <body>
    <header><a href="/">Eastmere Tribunal</a></header>
    <main>
      <h1>${title}</h1>
${main}
    </main>
    <footer><p>The register is updated each night. <a href="/contact">Contact</a></p></footer>
  </body>
</html>
`;
}

export function listPage(cases: Case[], number = 1, size = 3) {
  if (cases.length === 0)
    return page('Open cases', '      <p class="count">0 open</p>\n      <p>There are no open cases.</p>');
  const records = cases.slice((number - 1) * size, number * size).map(
    ({ id, title, filed, views }) => `      <article class="case">
        <h2><a href="/cases/${id}">${title}</a></h2>
        <p><span class="id">${id}</span>, filed <time datetime="${filed}">${filed}</time></p>
        <p class="views">${views} views</p>
      </article>`,
  );
  const links = [
    ...(number > 1 ? [`<a rel="prev" href="/cases?page=${number - 1}">Previous</a>`] : []),
    ...(number * size < cases.length ? [`<a rel="next" href="/cases?page=${number + 1}">Next</a>`] : []),
  ];
  const pager = `      <nav class="pager">${links.join(' ')}</nav>`;
  return page('Open cases', [`      <p class="count">${cases.length} open</p>`, ...records, pager].join('\n'));
}

export function casePage({ id, title, stage, hearing, member }: Case) {
  return page(
    title,
    `      <p>Case ${id}: <strong class="stage">${stage}</strong></p>
      <dl>${hearing ? `\n        <dt>Hearing</dt><dd>${hearing}</dd>` : ''}
        <dt>Presiding member</dt><dd>${member}</dd>
      </dl>
      <ul class="documents">
        <li><a href="/files/${id}/application.pdf">Application</a></li>
      </ul>`,
  );
}

export interface Register {
  cases: Case[];
  size?: number;
  /**
   * Returns the HTML to send in place of a page. If it returns nothing, the server sends nothing, so the hook can write
   * its own response or leave the request hanging.
   */
  edit?(html: string, request: IncomingMessage, response: ServerResponse): string | void;
}

export function tribunal(register: Register): RequestListener {
  return (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://any');
    const requestedCase = register.cases.find(({ id }) => pathname === `/cases/${id}`);
    const number = Number(searchParams.get('page') ?? 1);
    const html = requestedCase
      ? casePage(requestedCase)
      : pathname === '/cases' && listPage(register.cases, number, register.size);
    if (!html) return void response.writeHead(404).end('Not found');
    const sent = register.edit ? register.edit(html, request, response) : html;
    if (sent !== undefined) response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(sent);
  };
}
