import { dirname } from 'node:path';
import type { Location, WorkspaceEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { isScalar, isSeq } from 'yaml';
import { type Contract, parseContract } from '../../core/contract/contract';
import { ContractError, type Edit, type Problem } from '../../core/contract/contract-error';
import { locate, parseYaml } from '../../core/contract/locate';
import { parsePath } from '../../core/contract/rule-path';
import { lazy } from '../../core/memo';
import { UserError } from '../../core/errors';
import {
  type ContractFile,
  contractsIn,
  loadContractFile,
  placeOfContract,
  readContractSource,
} from '../../project/contracts';
import { claims, type FixtureOwner } from '../../project/fixtures';
import { firstPageOf } from '../../project/recording';
import { contractOfPage } from '../../project/replay';
import { rangeIn } from '../lsp';
import { type Basis, type ContractLink, LANGUAGE } from '../protocol';
import { keyOfUri, pathOfUri, uriOf } from '../uris';
import { Cache, stampOf } from './cache';
import type { Documents, OpenDocument } from './documents';

/** In characters. Every contract is asked whether it claims a page, so thousands have to fit. */
const CACHE_CAPACITY = 8_000_000;
const ENTRY_WEIGHT = 1000;

/** A contract as it stands in its editor, or else on disk. It may be invalid. */
export class ContractText {
  readonly contract: Contract | undefined;
  readonly problems: Problem[] = [];
  readonly text: TextDocument;
  readonly yaml = lazy(() => parseYaml(this.source.length > 1_000_000 ? '' : this.source));
  readonly source: string = '';

  constructor(
    readonly uri: string,
    read: () => string,
    readFollowed: (path: string) => string,
  ) {
    try {
      const path = pathOfUri(uri);
      this.source = read();
      this.contract = path ? loadContractFile(path, this.source, readFollowed).contract : parseContract(this.source);
    } catch (error) {
      if (!(error instanceof ContractError)) throw error;
      this.problems = error.problems;
    }
    this.text = TextDocument.create(uri, LANGUAGE, 0, this.source);
  }

  get link(): ContractLink {
    return { uri: this.uri, name: placeOfContract(keyOfUri(this.uri)).name };
  }

  /** Undefined if it is invalid or not on disk. */
  get file(): ContractFile | undefined {
    const owner = this.owner();
    return owner && this.contract && { ...owner, contract: this.contract };
  }

  /** Throws a `UserError` that says why there is no `file`. */
  requireFile(): ContractFile {
    const { file, problems, link } = this;
    if (file) return file;
    throw new UserError(
      problems[0] ? `The contract "${link.name}" is invalid. ${problems[0].message}` : 'Save the contract first.',
    );
  }

  /** An invalid contract still claims its pages, so that they can say that they are unchecked. */
  readonly owner = lazy((): FixtureOwner | undefined => {
    const path = pathOfUri(this.uri);
    if (!path) return undefined;
    return { ...placeOfContract(path), contract: this.contract ?? { config: { fixtures: this.writtenGlobs() } } };
  });

  /** Where a rule is written. Undefined for one that is a default. */
  locationOf(rule: string): Location | undefined {
    const { isExact, range } = locate(this.yaml(), this.source, parsePath(rule));
    return isExact ? { uri: this.uri, range: rangeIn(this.text, range) } : undefined;
  }

  get basis(): Basis {
    return { uri: this.uri, source: this.source };
  }

  editOf(edits: readonly Edit[]): WorkspaceEdit {
    return {
      changes: { [this.uri]: edits.map(({ range, text }) => ({ range: rangeIn(this.text, range), newText: text })) },
    };
  }

  private writtenGlobs(): string[] | undefined {
    const { isExact, node } = locate(this.yaml(), this.source, ['fixtures']);
    const items = !isExact ? [] : isSeq(node) ? node.items : [node];
    const globs = items.flatMap((item) =>
      isScalar(item) && typeof item.value === 'string' ? item.value.trim() || [] : [],
    );
    return globs.length > 0 ? globs : undefined;
  }
}

/** With the stamp of each contract that it follows, as it was read. */
interface Loaded {
  text: ContractText;
  followed: Map<string, string>;
}

export class Contracts {
  private readonly cache = new Cache<Loaded>(CACHE_CAPACITY, ({ text }) => text.source.length + ENTRY_WEIGHT);

  constructor(private readonly documents: Documents) {}

  at(uri: string): ContractText {
    const open = this.documents.at(uri);
    if (open) return this.load(open.uri, true).text;
    const saved = this.load(uri, false);
    return (saved.followed.size > 0 ? this.load(uri, true) : saved).text;
  }

  saved(uri: string): ContractText {
    return this.load(uri, false).text;
  }

  claiming(page: string): ContractText[] {
    const pagePath = pathOfUri(page);
    if (!pagePath) return [];
    const first = firstPageOf(pagePath);
    if (first) return this.claiming(uriOf(first)).flatMap((root) => this.readerOf(pagePath, root));
    // Also those beside and above the page, which may be outside the workspace or unreported by the client.
    const nearby = [dirname(pagePath), dirname(dirname(pagePath))].flatMap(contractsIn);
    const onDisk = [...this.documents.state.contractPaths, ...nearby].filter((path) => stampOf(path) !== 'missing');
    const open = this.documents.contracts().flatMap(({ path }) => path ?? []);
    return [...new Set([...onDisk, ...open])]
      .toSorted()
      .map((path) => this.at(uriOf(path)))
      .filter((contract) => claims(contract.owner()!, pagePath));
  }

  /** The contract that reads a recorded page. None if the recording is damaged, which its first page says. */
  private readerOf(page: string, root: ContractText): ContractText | [] {
    try {
      return root.file ? this.at(uriOf(contractOfPage(root.file, page).path)) : root;
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  }

  private load(uri: string, seesEditor: boolean): Loaded {
    const openAt = (key: string): OpenDocument | undefined => (seesEditor ? this.documents.at(key) : undefined);
    const stampAt = (key: string): string => String(openAt(key)?.revision ?? stampOf(keyOfUri(key)));
    const read = (key: string): string => openAt(key)?.text.getText() ?? readContractSource(keyOfUri(key));
    const key = `${seesEditor ? uri : keyOfUri(uri)}\n`;
    const get = (): Loaded =>
      this.cache.get(key, stampAt(uri), () => {
        const followed = new Map<string, string>();
        const readFollowed = (path: string): string => {
          followed.set(uriOf(path), stampAt(uriOf(path)));
          return read(uriOf(path));
        };
        return { text: new ContractText(uri, () => read(uri), readFollowed), followed };
      });
    const loaded = get();
    if ([...loaded.followed].every(([other, stamp]) => stampAt(other) === stamp)) return loaded;
    this.cache.forget(key);
    return get();
  }
}
