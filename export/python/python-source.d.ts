/** The build's text loader gives a Python file's source. */
declare module '*.py' {
  const source: string;
  export default source;
}
