import type { Disposable } from 'vscode';

/** Owns listeners and editor objects, and releases them together. */
export abstract class Owner implements Disposable {
  private readonly owned: Disposable[] = [];

  protected own(...disposables: Disposable[]): void {
    this.owned.push(...disposables);
  }

  dispose(): void {
    for (const disposable of this.owned.splice(0)) disposable.dispose();
  }
}
