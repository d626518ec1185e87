// Finds the style sheets and images that a page refers to. Rendering and downloading both use this, so they agree.
import { createHash } from 'node:crypto';
import { parseSrcset } from 'srcset';
import { declaredUrlOf } from '../../assist/pages';
import { formatOf } from '../../core/parse/input-formats';
import { childrenOf, type Element, parentOf, rawTextOf } from '../../core/parse/tree';
import { isWebAddress } from '../../core/requests/request';
import type { PageText } from '../../core/text/page-text';
import { cssReferencesIn } from './css';

export const MAX_ASSET_BYTES = 5_000_000;
/** The limit for all assets of one page. */
export const MAX_TOTAL_BYTES = 25_000_000;

export interface AssetReference {
  kind: 'sheet' | 'image' | 'font';
  /** The URL as written in the page. */
  address: string;
}

/** Lazy-loading attributes, whose value a script would have copied to `src`. */
const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original'];

/** Returns a downloaded file's name without its extension. A hash needs no index file, and does not reveal the URL. */
export function assetStemOf(address: string): string {
  return `asset-${createHash('sha256').update(address.split('#', 1)[0]!).digest('hex').slice(0, 16)}`;
}

/**
 * Returns the base URL of a web page's assets: the URL that it was downloaded from, or else the URL that it declares.
 */
export function assetBaseUrlOf(page: PageText): string | undefined {
  const address = formatOf(page.document).isWebPage ? (page.baseUrl() ?? declaredUrlOf(page)) : undefined;
  return address && isWebAddress(address) ? address : undefined;
}

export function isDataUrl(address: string): boolean {
  return /^data:/i.test(address);
}

/** Returns the `href` of a `<link>` to an active style sheet. */
export function linkedSheetOf(element: Element): string | undefined {
  if (element.name !== 'link' || element.attribute('disabled') !== undefined) return undefined;
  const relations = (element.attribute('rel') ?? '').toLowerCase().split(/\s+/);
  const isDeferred = relations.includes('preload') && element.attribute('as') === 'style' && isActivatedOnLoad(element);
  const isActive = (relations.includes('stylesheet') && !relations.includes('alternate')) || isDeferred;
  return (isActive && element.attribute('href')?.trim()) || undefined;
}

/** True for a deferred style sheet: one that is linked as a preload or for print, and that `onload` then activates. */
export function isActivatedOnLoad(link: Element): boolean {
  return link.name === 'link' && link.attribute('onload') !== undefined;
}

export function isStyleElement(element: Element): boolean {
  return element.name === 'style' && /^(?:text\/css)?$/i.test(element.attribute('type')?.trim() ?? '');
}

/** Returns the URLs that an element's image could be loaded from, the best first. */
export function imageSourcesOf(element: Element): string[] {
  const { name } = element;
  const attributeValues = (owner: Element, names: string[]): string[] =>
    names.flatMap((each) => owner.attribute(each)?.trim() || []);
  if (!element.isHtml) {
    const sources = name === 'image' || name === 'use' ? attributeValues(element, ['href', 'xlink:href']) : [];
    return sources.filter((address) => !address.startsWith('#'));
  }
  if (name !== 'img') return attributeValues(element, ['background']);
  const parent = parentOf(element);
  // Only the last `<img>` of a `<picture>` reads the `<source>` elements, so that each list of sources is read once.
  const isLast = parent?.name === 'picture' && !hasImageAfter(element);
  const sets = [element, ...(isLast ? childrenOf(parent) : [])].flatMap((each) =>
    attributeValues(each, ['data-srcset', 'srcset']),
  );
  const all = [
    ...attributeValues(element, [...LAZY_SOURCES, 'src']),
    ...sets.flatMap((set) => parseSrcset(set).map(({ url }) => url)),
  ];
  // If there is another URL, a `data:` image is only a placeholder.
  return [...all.filter((address) => !isDataUrl(address)), ...all.filter(isDataUrl)];
}

function hasImageAfter(element: Element): boolean {
  for (let node = element.next; node; node = node.next) if (node.kind === 'element' && node.name === 'img') return true;
  return false;
}

/** Returns the assets that must be saved for these elements to look right. */
export function assetsReferencedBy(elements: readonly Element[]): AssetReference[] {
  return elements
    .flatMap((element): AssetReference[] => {
      const [sheet, [image]] = [linkedSheetOf(element), imageSourcesOf(element)];
      const css = isStyleElement(element) ? rawTextOf(element) : (element.attribute('style') ?? '');
      return [
        ...(sheet ? [{ kind: 'sheet' as const, address: sheet }] : []),
        ...(image && !isTrackingPixel(element) ? [{ kind: 'image' as const, address: image }] : []),
        ...cssReferencesIn(css).flatMap(({ kind, address }) => (kind === 'spare' ? [] : { kind, address })),
      ];
    })
    .filter(({ address }) => address && !isDataUrl(address));
}

export function isTrackingPixel(element: Element): boolean {
  return ['width', 'height'].some((side) => /^[01](?:px)?$/.test(element.attribute(side) ?? ''));
}
