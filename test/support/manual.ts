// Parses the manual's Markdown pages into sections and fenced code blocks.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { PROJECT } from './command';

export interface Block {
  language: string;
  code: string;
  /** The file name or URL whose content the block shows. It is set when the text before the block ends in "`NAME`:". */
  name?: string;
}

export interface Section {
  /** The link to the section, such as `docs/fields.md#labels`. */
  id: string;
  prose: string;
  blocks: Block[];
}

export const PAGES = globSync(['*.md', 'docs/*.md', 'media/walkthrough/*.md'], {
  cwd: PROJECT,
}).sort();

const HEADING_OR_BLOCK = /^#+ (?<heading>.*)|^ *(?<fence>`{3,}|~{3,})(?<language>.*)\n(?<code>[^]*?)^ *\k<fence>$/gm;

/** Returns the anchor that GitHub generates for a heading. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

export function sectionsOf(page: string): Section[] {
  const source = readFileSync(join(PROJECT, page), 'utf8');
  let section: Section = { id: page, prose: '', blocks: [] };
  const sections = [section];
  let end = 0;
  for (const match of source.matchAll(HEADING_OR_BLOCK)) {
    const { heading, language = '', code = '' } = match.groups ?? {};
    const prose = source.slice(end, match.index);
    end = match.index + match[0].length;
    section.prose += prose;
    if (heading) sections.push((section = { id: `${page}#${anchorOf(heading)}`, prose: '', blocks: [] }));
    else section.blocks.push({ language, code, name: /`([^`\s]+(?:\.\w+|\/\S+))`:\s*$/.exec(prose)?.[1] });
  }
  section.prose += source.slice(end);
  return sections;
}
