// Finding and removing private data in a page and in its recording.
import type { OnProgress } from '../assist/pages';
import type { PrivateItem } from '../assist/sanitize/find';
import { findPrivate, sanitize, type Sanitized } from '../assist/sanitize/sanitize';
import { analyse, type Analysis, type CheckContext, type Input } from '../core/analyse';
import type { Contract } from '../core/contract/contract';
import { withoutSecrets } from '../core/url';
import { UserError } from '../core/errors';
import { formContractOf } from '../crawl/before';
import type { ContractFile } from './contracts';
import { outcomeOf } from './expectation';
import { linkKeyOf, type RecordedPage, type Recording } from './recording';
import { pageOf } from './repair';
import { contractOfRecorded, givenOfRecorded, recordingOf, replayPage, type SavedPage } from './replay';

export interface SanitizedRun extends Sanitized {
  recording?: Recording;
}

export function privateDataIn(file: ContractFile, source: SavedPage): PrivateItem[] {
  const page = pageOf(file, source);
  const others = recordingOf(file.contract, source)?.pages ?? [];
  return [
    ...findPrivate(file.contract, page),
    ...others.flatMap((other) =>
      findPrivate(contractFor(file, other), {
        name: other.link,
        input: other.read(),
        given: givenOfRecorded(other, page.given),
      }),
    ),
  ];
}

/**
 * Sanitizes a page and its recording. If a link contained private data, the cleaned link still leads to the same
 * recorded page. Throws a `UserError` if sanitizing would change the run's status or errors.
 */
export function sanitizePage(file: ContractFile, source: SavedPage, onProgress?: OnProgress): SanitizedRun {
  const page = pageOf(file, source);
  const recording = recordingOf(file.contract, source);
  if (!recording) return sanitize(file.contract, page, onProgress);

  const numbers = new Map<string, number>();
  const all: Sanitized[] = [];
  /** Maps each link's key to the link's address after sanitizing. */
  const addresses = new Map<string, string>();
  const clean = (contract: Contract, input: Input, before: CheckContext, after: CheckContext): Uint8Array => {
    const sanitized = sanitize(contract, { name: page.name, input, given: before }, undefined, { numbers });
    const renewed = addressesIn(analyse(sanitized.input, contract, after));
    addressesIn(analyse(input, contract, before)).forEach((old, index) =>
      addresses.set(linkKeyOf(old), renewed[index] ?? old),
    );
    all.push(sanitized);
    onProgress?.(all.length, recording.pages.length + 1);
    return Buffer.from(sanitized.input);
  };
  const input = clean(file.contract, page.input, page.given, page.given);
  // Each page is recorded after the page that links to it, so its new address is already known.
  const pages = recording.pages.map((recorded): RecordedPage => {
    const { link, given: old, read } = recorded;
    const address = addresses.get(link);
    const isRedirected = old.url !== link.split('#', 1)[0];
    const given = address && !isRedirected ? { ...old, url: withoutSecrets(address) } : old;
    const before = givenOfRecorded(recorded, page.given);
    const bytes = clean(contractFor(file, recorded), read(), before, { ...before, ...given });
    return { ...recorded, link: address ? linkKeyOf(address) : link, given, path: undefined, read: () => bytes };
  });

  const cleaned = { ...recording, pages };
  const verdictOn = (first: Input, others: Recording): string => {
    const { status, errors } = outcomeOf(
      replayPage(file.contract, { input: first, given: page.given, recording: others }).result,
    );
    return [status, ...errors].join(', ');
  };
  const [before, after] = [verdictOn(page.input, recording), verdictOn(input, cleaned)];
  if (before !== after)
    throw new UserError(`These pages cannot be sanitized: their verdict is ${before}, and would then be ${after}.`);
  return {
    input,
    recording: cleaned,
    removed: all.flatMap(({ removed }) => removed),
    kept: all.flatMap(({ kept }) => kept),
  };
}

function contractFor(root: ContractFile, page: RecordedPage): Contract {
  const { contract } = contractOfRecorded(root, page);
  return page.role === 'form' ? formContractOf(contract) : contract;
}

function addressesIn({ links: { next, followed } }: Analysis): string[] {
  return [...followed, ...(next ? [next] : [])].map(({ address }) => address);
}
