/** Importing a Python file yields its source, through the build's text loader. */
declare module '*.py' {
  const source: string;
  export default source;
}
