import { stringify } from 'yaml';

export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A string as one line of YAML that reads back the same in block and flow style alike. */
export function yamlString(text: string): string {
  if (/[\p{Cc}\u2028\u2029]/u.test(text)) return JSON.stringify(text);
  const isPlain = !/[,[\]{}\\]/.test(text) && stringify(text, { lineWidth: 0 }) === `${text}\n`;
  return isPlain ? text : singleQuoted(text);
}
