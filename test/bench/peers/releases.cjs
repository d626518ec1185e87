// What a job would do with cheerio in place of the sample contract "releases": the same values, with no check or type.
const { readFileSync } = require('node:fs');
const { load } = require('cheerio');

const $ = load(readFileSync(process.argv[2], 'utf8'));
const texts = (found) => found.toArray().map((element) => $(element).text());
const releases = $('main article.release')
  .toArray()
  .map((element) => $(element))
  .map((release) => ({
    version: /Version (\S+)/.exec(release.find('h2').text())[1],
    date: release.find('time').attr('datetime'),
    tags: texts(release.find('.tag')),
    changes: texts(release.find('.changes li')),
    download: new URL(release.find('a.download').attr('href'), 'https://lantern.example/releases/').href,
  }));
console.log(JSON.stringify({ releases }));
