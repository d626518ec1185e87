import { luxon } from '../libraries';
import { quote } from '../wording';

export function timeZoneProblem(name: string): string | undefined {
  if (luxon().IANAZone.isValidZone(name)) return undefined;
  return `${quote(name)} is not a known time zone. Use an IANA name such as UTC or Europe/Berlin.`;
}
