const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** `npx` and `timeout` pass on a signal that the whole process group has already had. */
const ECHO_MS = 500;

let waiting: ((signal: NodeJS.Signals) => void) | undefined;
let heardAt = 0;

function hear(signal: NodeJS.Signals): void {
  if (Date.now() - heardAt < ECHO_MS) return;
  heardAt = Date.now();
  if (!waiting) process.off(signal, hear).kill(process.pid, signal);
  waiting?.(signal);
  waiting = undefined;
}

/** The next Ctrl-C or termination signal. One that nothing waits for ends the process, as it would have. */
export function interrupted(): Promise<NodeJS.Signals> {
  for (const signal of SIGNALS) if (!process.listeners(signal).includes(hear)) process.on(signal, hear);
  return new Promise((resolve) => {
    waiting = resolve;
  });
}
