/** Where a congested link's senders wait. */
export class Gate {
  private opened: Promise<void> | undefined;
  private resolve: (() => void) | undefined;

  wait(): Promise<void> {
    return (this.opened ??= new Promise((resolve) => (this.resolve = resolve)));
  }

  /** Lets through those who wait now. */
  open(): void {
    this.resolve?.();
    this.opened = this.resolve = undefined;
  }
}

/** Reports a listener's error as uncaught, without unwinding the transport that called it. */
export function throwLater(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}
