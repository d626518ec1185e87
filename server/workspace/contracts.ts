import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Location, WorkspaceEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { isAlias, isScalar } from 'yaml';
import { type Base, layersOf, locateInLayers } from '../../core/contract/bases';
import { type Contract, parseContract } from '../../core/contract/contract';
import { ContractError, type Edit, type Problem } from '../../core/contract/contract-error';
import { schemasAt } from '../../core/contract/json-schema';
import { type Entry, entryTree, parseYaml, stringOf } from '../../core/contract/locate';
import { parsePath } from '../../core/contract/rule-path';
import { FORMAT_NAMES, type InputFormat } from '../../core/parse/input-formats';
import type { Range } from '../../core/range';
import { lazy } from '../../core/memo';
import { attempt, UserError } from '../../core/errors';
import { nearest } from '../../core/wording';
import {
  type ContractFile,
  contractsIn,
  isContractPath,
  loadContractFile,
  placeOfContract,
  readContractSource,
} from '../../project/contracts';
import { isBelow, isSamePath } from '../../project/files';
import { claims, expectationPath, type FixtureOwner, fixturesOf } from '../../project/fixtures';
import { firstPageOf } from '../../project/recording';
import { contractOfPage, recordedPagesOf } from '../../project/replay';
import { rangeIn } from '../lsp';
import { type Basis, type ContractLink, LANGUAGE } from '../protocol';
import { isSameUri, keyOfUri, pathOfUri, uriOf } from '../uris';
import { Cache, isGone, stampOf } from './cache';
import type { Documents, OpenDocument } from './documents';

/** In characters. Every contract is asked whether it claims a page, so thousands have to fit. */
const CACHE_CAPACITY = 8_000_000;
const ENTRY_WEIGHT = 1000;
const MAX_LENGTH = 1_000_000;
/** Far more top-level keys than a contract has. */
const MAX_SECTIONS = 100;

/** A contract as it stands in its editor, or else on disk. It may be invalid. */
export class ContractText {
  readonly contract: Contract | undefined;
  readonly problems: Problem[] = [];
  readonly text: TextDocument;
  readonly yaml = lazy(() => parseYaml(this.source.length > MAX_LENGTH ? '' : this.source));
  readonly source: string = '';
  /** The other files that loading it has read, as far as it came: its bases and the contracts that it leads to. */
  readonly named = new Map<string, string>();
  private readonly layers = lazy(() =>
    layersOf({ source: this.source.length > MAX_LENGTH ? '' : this.source, bases: this.bases() }),
  );

  constructor(
    readonly uri: string,
    read: () => string,
    private readonly readOther: (path: string) => string,
  ) {
    const readNamed = (path: string): string => this.named.set(path, readOther(path).replace(/^\uFEFF/, '')).get(path)!;
    try {
      const path = pathOfUri(uri);
      this.source = read();
      this.contract = path ? loadContractFile(path, this.source, readNamed).contract : parseContract(this.source);
    } catch (error) {
      if (!(error instanceof ContractError)) throw error;
      this.problems = error.problems;
    }
    this.text = TextDocument.create(uri, LANGUAGE, 0, this.source);
  }

  /** The contract as it would be if a file had this text: its own, or one that it names. */
  withSourceOf(uri: string, source: string): ContractText {
    const readOther = (path: string): string => (isSameUri(uriOf(path), uri) ? source : this.readOther(path));
    return new ContractText(this.uri, () => (isSameUri(this.uri, uri) ? source : this.source), readOther);
  }

  /** The file that a path in this contract stands for. */
  resolve(written: unknown): string | undefined {
    const own = pathOfUri(this.uri);
    return own && typeof written === 'string' ? resolve(dirname(own), written.replaceAll('\\', '/')) : undefined;
  }

  /** From the nearest on. An invalid contract has those that could be read. */
  readonly bases = lazy((): readonly Base[] => {
    if (this.contract || this.named.size === 0) return this.contract?.bases ?? [];
    const bases: Base[] = [];
    let [path, yaml] = [pathOfUri(this.uri)!, this.yaml()];
    for (let written; typeof (written = yaml.get('extends')) === 'string';) {
      path = resolve(dirname(path), written.replaceAll('\\', '/'));
      const source = this.named.get(path);
      if (source === undefined || source.length > MAX_LENGTH || bases.some((base) => base.path === path)) break;
      bases.push({ path, name: written, source });
      yaml = parseYaml(source);
    }
    return bases;
  });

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
    return {
      ...placeOfContract(path),
      contract: this.contract ?? { config: { fixtures: this.writtenGlobs(), input: this.writtenInput() } },
    };
  });

  /** Where a rule is written, here or in a base. Undefined for one that is a default. */
  locationOf(rule: string): Location | undefined {
    const found = attempt(() => locateInLayers(this.layers(), parsePath(rule)));
    return found?.isExact ? this.locationIn(found.layer.base?.path, found.range) : undefined;
  }

  /** Where a problem has to be corrected, which may be in a base. */
  locationOfProblem({ range, inBase }: Problem): Location {
    return this.locationIn(inBase?.path, inBase?.range ?? range);
  }

  private locationIn(base: string | undefined, range: Range): Location {
    const uri = base ? uriOf(base) : this.uri;
    const text = base ? TextDocument.create(uri, LANGUAGE, 0, this.named.get(base)!) : this.text;
    return { uri, range: rangeIn(text, range) };
  }

  get basis(): Basis {
    return { uri: this.uri, source: this.source };
  }

  editOf(edits: readonly Edit[]): WorkspaceEdit {
    return {
      changes: { [this.uri]: edits.map(({ range, text }) => ({ range: rangeIn(this.text, range), newText: text })) },
    };
  }

  private writtenInput(): { format: InputFormat } | undefined {
    // Merging throws for broken aliases.
    const { node } = attempt(() => locateInLayers(this.layers(), ['input', 'format'])) ?? {};
    const isFormat = ({ path }: Entry): boolean => path[1] === 'format';
    const written: unknown = isScalar(node)
      ? node.value
      : this.sectionNamed('input')?.children.find(isFormat)?.node?.toJSON();
    const format = FORMAT_NAMES.find((name) => name === written);
    return format && { format };
  }

  private writtenGlobs(): string[] | undefined {
    const section = this.sectionNamed('fixtures');
    const globs = [section ?? [], section?.children ?? []].flat().flatMap((entry) => {
      // Without quotes, `*.html` is an alias.
      const glob = isAlias(entry.node) ? `*${entry.node.source}` : stringOf(entry);
      return glob?.trim() || [];
    });
    return globs.length > 0 ? globs : undefined;
  }

  /** A top-level entry of an invalid contract. Its key may be misspelt. */
  private sectionNamed(key: string): Entry | undefined {
    const yaml = this.yaml();
    // An open quote or bracket swallows the keys below it, so each top-level key is then parsed by itself.
    const sections = yaml.errors[0] ? this.source.split(/^(?=['"]?\w+['"]? *:)/m, MAX_SECTIONS).map(parseYaml) : [];
    const entries = [...sections, yaml].flatMap(entryTree);
    const nameOf = ({ path }: Entry): string => String(path[0]);
    const unknown = entries.filter((entry) => schemasAt(entry.path).length === 0);
    return entries.find((entry) => nameOf(entry) === key) ?? nearest(key, unknown, nameOf);
  }
}

/** With the stamp of each file that it names, as it was read. */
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
    return this.around(pagePath).filter(
      (contract) =>
        this.isClaimedBy(contract, pagePath) && (isContractPath(keyOfUri(contract.uri)) || !this.isOnlyBase(contract)),
    );
  }

  /** The contracts that extend a file, or lead to it. */
  naming(uri: string): ContractText[] {
    const path = pathOfUri(uri);
    return path
      ? this.around(path).filter(({ named }) => [...named.keys()].some((each) => isSamePath(each, path)))
      : [];
  }

  /** The pages that were recorded for a contract, wherever in the workspace the contracts that lead to it are. */
  recordedPagesOf({ file, uri }: ContractText): string[] {
    const followers = this.naming(uri).map((follower) => keyOfUri(follower.uri));
    return file ? recordedPagesOf(file, followers) : [];
  }

  /** The contracts that extend a file, directly or through others. They may be invalid. */
  heirsOf({ uri }: ContractText): ContractText[] {
    return this.naming(uri).filter((heir) => heir.bases().some(({ path }) => isSamePath(path, keyOfUri(uri))));
  }

  /** A base that is not named like a contract, or has no fixtures, need not be valid by itself. */
  isOnlyBase(contract: ContractText): boolean {
    if (this.heirsOf(contract).length === 0) return false;
    return !isContractPath(keyOfUri(contract.uri)) || fixturesOf(contract.owner()!).length === 0;
  }

  /** The contracts through which a file's rules take effect: itself, and for a mere base those that extend it. */
  inForce(contract: ContractText): ContractText[] {
    if (!this.isOnlyBase(contract)) return [contract];
    return this.heirsOf(contract).filter((heir) => !this.isOnlyBase(heir));
  }

  /** The workspace's contracts, and those beside and above a file, which may be outside it or unreported by the client. */
  private around(file: string): ContractText[] {
    const nearby = [dirname(file), dirname(dirname(file))].flatMap(contractsIn);
    const open = this.documents.contracts().flatMap(({ path }) => path ?? []);
    const uris = [...new Set([...this.documents.state.contractPaths, ...nearby, ...open])].toSorted().map(uriOf);
    // VS Code keeps a deleted file's document open for minutes after its tab has closed.
    return uris.filter((uri) => !isGone(uri)).map((uri) => this.at(uri));
  }

  /** The globs of an invalid contract may be unreadable. Its saved text and its expectations also say which pages are its own. */
  private isClaimedBy(contract: ContractText, page: string): boolean {
    const owner = contract.owner()!;
    if (claims(owner, page)) return true;
    if (contract.contract) return false;
    const isTested = isBelow(owner.folder, page) && existsSync(expectationPath(owner, page));
    return isTested || claims(this.saved(contract.uri).owner()!, page);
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
