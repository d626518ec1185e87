// Formats a list as an Atom feed (RFC 4287). An entry depends only on its record and the record's dates in the
// baseline, so it stays the same from run to run.
import { createHash } from 'node:crypto';
import type { ContractFile } from '../../core/contract/contract';
import { resultFields } from '../../core/contract/result-fields';
import { baseAddress, jobAddress } from '../../core/requests/address';
import type { ValueType } from '../../core/types/reading';
import { isUrl, withoutSecrets } from '../../core/url';
import { entryOf } from '../baseline/evidence';
import type { Memory } from '../baseline/memory';
import type { BaselineResult } from '../baseline/types';
import { asRecords, cellTextOf, columnsOf, entryIdentityOf, type FlatField, listsOf, watchedIn } from '../flat-fields';
import { escapeXml } from './xml';

const TITLE_NAME = /(?:^|\.)(?:title|name|headline|heading|subject)$/i;
const LINK_NAME = /^(?:link|url|href)$/i;
const UPDATE_NAME = /updated|modified|published/i;

export function formatAtom(
  list: FlatField,
  { job, fields = {}, page, changes, meta }: BaselineResult,
  { name, contract }: ContractFile,
  memory?: Memory,
): string {
  const remembered = entryOf(memory, list.name);
  const checked = page && isUrl(page) ? page : undefined;
  const [stableUrl, homeUrl] = [
    jobAddress(contract.config),
    baseAddress(contract.config, meta.checkedAt) ?? checked,
  ].map((address) => address && withoutSecrets(address));
  const feedId = uuidOf(
    '',
    JSON.stringify([
      stableUrl ?? (contract.config.url === undefined ? homeUrl : undefined) ?? name,
      remembered?.firstName ?? list.name,
      ...(job === undefined ? [] : [job]),
    ]),
  );
  const lastChange = changes?.state === 'unchanged' ? changes.since! : meta.checkedAt;
  // A change that `drift.report` omits still updates its entry, and so must update the feed.
  const updated = latestOf([
    lastChange,
    ...(remembered?.records ?? []).map((each) => each.lastChanged ?? each.firstSeen),
  ]);
  const columns = columnsOf(list.field);
  const rankedColumns = (pattern: RegExp, ...types: ValueType['name'][]): FlatField[] =>
    columns
      .filter(({ shape }) => shape?.kind === 'value' && !shape.many && types.includes(shape.type.name))
      .toSorted((a, b) => Number(pattern.test(b.name)) - Number(pattern.test(a.name)));
  const titles = [...rankedColumns(TITLE_NAME, 'text', 'version'), ...columns];
  const [links, dates] = [rankedColumns(LINK_NAME, 'url'), rankedColumns(UPDATE_NAME, 'date', 'datetime')];
  const watched = listsOf(watchedIn({ ...contract.config, fields: resultFields(contract) }).fields);
  const { field } = watched.find((each) => each.name === list.name) ?? list;
  const counts = new Map<string, number>();

  const entries = asRecords(list.valueIn(fields)).flatMap((record, index) => {
    const { firstSeen, lastChanged, id } = remembered?.records[index] ?? {};
    const textsOf = (among: FlatField[]): string[] =>
      among.map((column) => cellTextOf(column.valueIn(record))).filter(Boolean);
    const identity = id ?? entryIdentityOf(record, field);
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    const link = textsOf(links).find((text) => /^https?:/.test(text));
    const date = textsOf(dates).map(instantOf).find(Boolean);
    const lines = columns.flatMap((column) =>
      textsOf([column]).map((text) => `${escapeXml(column.name)}: ${escapeXml(text)}`),
    );
    return [
      '  <entry>',
      `    <id>${uuidOf(feedId, `${identity} ${counts.get(identity)}`)}</id>`,
      `    <title>${escapeXml(textsOf(titles)[0] ?? list.name)}</title>`,
      ...(link ? [`    <link href="${escapeXml(link)}"/>`] : []),
      ...(firstSeen ? [`    <published>${instantOf(date ?? firstSeen)}</published>`] : []),
      `    <updated>${latestOf([date ?? firstSeen ?? updated, lastChanged])}</updated>`,
      // Use HTML, because feed readers collapse line breaks in plain text. The page's text is therefore escaped twice.
      `    <content type="html">${escapeXml(lines.join('<br>').replaceAll('\n', '<br>'))}</content>`,
      '  </entry>',
    ];
  });
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    '<feed xmlns="http://www.w3.org/2005/Atom">',
    `  <id>${feedId}</id>`,
    `  <title>${escapeXml(typeof fields.title === 'string' ? fields.title : job === undefined ? name : `${name}: ${job}`)}</title>`,
    ...(homeUrl ? [`  <link href="${escapeXml(homeUrl)}"/>`] : []),
    `  <updated>${updated}</updated>`,
    `  <author><name>${escapeXml((homeUrl && new URL(homeUrl).hostname) || name)}</name></author>`,
    ...entries,
    '</feed>\n',
  ].join('\n');
}

function latestOf(times: readonly (string | undefined)[]): string {
  return times.flatMap((time) => (time && instantOf(time)) ?? []).reduce((a, b) => (a > b ? a : b));
}

/** A name-based UUID (RFC 9562, version 8). */
function uuidOf(namespace: string, name: string): string {
  const hex = createHash('sha256').update(`${namespace} ${name}`).digest('hex');
  return `urn:uuid:${hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5')}`;
}

/**
 * Converts a time to ISO format in UTC. A time without an offset counts as UTC, so the feed is the same on every
 * machine.
 */
function instantOf(text: string): string | undefined {
  return new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text).toJSON() ?? undefined;
}
