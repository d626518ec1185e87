// Starts one editor for all the tests that open a window.
import type { TestProject } from 'vitest/node';
import { type Editor, hasBrowserEditor, startEditor } from './browser';

declare module 'vitest' {
  interface ProvidedContext {
    editor: Editor;
  }
}

export default async function setup(project: TestProject) {
  if (!hasBrowserEditor) return undefined;
  const { stop, ...editor } = await startEditor();
  project.provide('editor', editor);
  return stop;
}
