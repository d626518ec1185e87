version: 1
url: 'https://correctiv.org/{{ section }}/{{ year }}/{{ month }}/{{ day }}/{{ slug }}/'
vars:
  {
    section: hybride-kriegsfuehrung,
    year: 2026,
    month: '05',
    day: 21,
    slug: von-muenchen-bis-aachen-im-netz-der-china-agenten,
  }
fields:
  authors: { select: .detail__authors > a, many: true }
  body:
    fields:
      summary: { select: p.detail__excerpt, many: true }
      sections:
        within: .detail__content
        sections: '.detail__content > :is(h2, h3)'
        lead: true
        fields:
          headline: { select: '.detail__content > :is(h2, h3)', many: true, optional: true }
          paragraphs: { select: '.detail__content > p:not(:contains("Redaktion:"))', many: true }
  images:
    each: 'figure[id]:has(> img), figure[class=figure]:has(> picture > img)'
    fields:
      urls: # from the narrowest to the widest
        compute: |
          ((width) => addresses.sort((a, b) => width(a) - width(b)))((url) => /-(\d+)x\d+\.\w+$/.exec(url)?.[1] ?? 1e9)
        parts:
          addresses:
            { select: 'img, source', attr: [data-srcset, srcset], pattern: 'https\S+', global: true, many: true }
        many: true
        unique: true
        type: url
      description: { select: img, attr: alt, optional: true }
      caption: { select: figcaption, replace: { pattern: '\(.*\)$' } } # like the job, from the first bracket
      authors: { select: figcaption, pattern: '\((?:.+:)?([^):]+)\)$', split: '|', many: true }
  publishing_date: { ld: NewsArticle.datePublished, type: datetime }
  title: { ld: NewsArticle.headline }
  topics: { select: 'meta[name=keywords]', attr: content, split: ',', many: true }
