// Joins the library's type declarations into one file, for the single-file runtime. The usual declaration bundlers need
// TypeScript's old API, so we cannot use them.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

const IMPORT_OR_EXPORT = /^(import|export) (?:type )?(?:\{([^}]*)\}|\*)(?: from '([^']+)')?;\n/gm;
const EXPORTED_DECLARATION = /^export (?:declare )?(?:interface|type|class|function|const) (\w+)/gm;

/** `entry` is the path of a module in `folder`, without an extension. Each imported module becomes a namespace. */
export function declarationsOf(folder: string, entry: string): string {
  const modules = new Map<string, { body: string; names: string[] }>();
  const namespaceOf = (module: string): string => module.replace(/\W/g, '_');
  const load = (module: string): string[] => {
    if (modules.has(module)) return modules.get(module)!.names;
    const source = readFileSync(posix.join(folder, `${module}.d.ts`), 'utf8');
    const names = [...source.matchAll(EXPORTED_DECLARATION)].map(([, name]) => name!);
    /** The names imported from other modules, and whether this module re-exports them. */
    const aliases = new Map<string, { target: string; isExported: boolean }>();
    const own = source.replace(
      IMPORT_OR_EXPORT,
      (_, verb: string, list: string | undefined, path: string | undefined) => {
        const other = path && posix.join(posix.dirname(module), path);
        const all = other ? load(other) : [];
        for (const item of list === undefined ? all : (list.match(/[^,\s][^,]*/g) ?? [])) {
          const [name, alias = name] = item
            .trim()
            .replace(/^type /, '')
            .split(' as ') as [string, string?];
          const known = aliases.get(alias);
          aliases.set(alias, {
            target: known?.target ?? `${namespaceOf(other!)}.${name}`,
            isExported: verb === 'export' || known?.isExported === true,
          });
          if (verb === 'export') names.push(alias);
        }
        return '';
      },
    );
    const head = [...aliases].map(
      ([alias, { target, isExported }]) => `${isExported ? 'export ' : ''}import ${alias} = ${target};\n`,
    );
    modules.set(module, { body: head.join('') + own, names });
    return names;
  };
  load(entry);
  const parts = [...modules].map(([module, { body }]) =>
    module === entry
      ? body
      : `declare namespace ${namespaceOf(module)} {\n${body.replace(/^(export )?declare /gm, '$1')}}\n`,
  );
  return `// The types of html-contract.cjs.\n${parts.join('')}export {};\n`;
}
