/** Returns the input bytes of a case in test/cases. */
export function inputOf({ html, base64, repeat }) {
  if (base64) return Buffer.from(base64, 'base64');
  return Buffer.from(repeat ? html.replace(repeat.text, repeat.text.repeat(repeat.times)) : html);
}
