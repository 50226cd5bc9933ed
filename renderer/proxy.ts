import { create } from 'zustand';
import { engine } from './engine.ts';

/** Why the proxy is not listening, or null while it is. */
export const useProxyProblem = create<string | null>(() => null);

/** To ask for its status is also to try it again. */
export async function checkProxy(): Promise<void> {
  useProxyProblem.setState((await engine.call('proxy.status', {})).problem, true);
}

/** Only its start can fail. A seat that wakes starts it too, so a request is a reason to look again. */
export function followProxy(): void {
  engine.subscribe(({ type }) => type === 'request' && useProxyProblem.getState() && checkProxy());
  void checkProxy();
}
