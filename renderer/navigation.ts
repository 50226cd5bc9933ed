import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

type ScreenName = 'welcome' | 'room' | 'usage' | 'models' | 'delegation' | 'settings';
export type InspectorTab = 'trace' | 'changes' | 'usage';

interface Navigation {
  screen: ScreenName;
  /** The room that is open, or was last. */
  room: string | null;
  /** The message to scroll to. A new object asks again. */
  message: { seq: number } | null;
  tab: InspectorTab;
  /** The inspector's exchange; null follows the latest. */
  exchange: number | null;
  /** The trace row to open. A new object asks again. */
  step: { id: number } | null;
  /** The provider that the Models screen opens on. */
  provider: string | null;
  /** The room whose settings the Delegation screen opens on. */
  delegating: string | null;
  /** Whether a pane has its own column, in a window that is wide enough. */
  sidebar: boolean;
  inspector: boolean;
  /** The pane that covers the screen, in a window that is not. */
  overlay: 'sidebar' | 'inspector' | null;
}

export const useNavigation = create<Navigation>()(
  persist(
    (): Navigation => ({
      screen: 'welcome',
      room: null,
      message: null,
      tab: 'trace',
      exchange: null,
      step: null,
      provider: null,
      delegating: null,
      sidebar: true,
      inspector: true,
      overlay: null,
    }),
    {
      name: 'navigation',
      partialize: ({ screen, room, sidebar, inspector }) => ({ screen, room, sidebar, inspector }),
    },
  ),
);
const { getState } = useNavigation;
const setState = (change: Partial<Navigation>) => void useNavigation.setState(change);

export const showScreen = (screen: Exclude<ScreenName, 'room'>): void =>
  setState({ screen, provider: null, delegating: null, overlay: null });

export const showProvider = (provider: string | null): void => setState({ screen: 'models', provider, overlay: null });

export const showDelegation = (room: string | null): void =>
  setState({ screen: 'delegation', delegating: room, overlay: null });

export function showRoom(room: string, seq?: number): void {
  const message = seq === undefined ? null : { seq };
  setState({ screen: 'room', room, message, exchange: null, step: null, overlay: null });
}

type Pane = 'sidebar' | 'inspector';
const FITS = { sidebar: matchMedia('(width >= 900px)'), inspector: matchMedia('(width >= 1200px)') };

const useFits = (pane: Pane) => useSyncExternalStore(onResize, () => FITS[pane].matches);

function usePaneShown(pane: Pane): boolean {
  const fits = useFits(pane);
  return useNavigation((state) => (fits ? state[pane] : state.overlay === pane));
}

function onResize(listener: () => void) {
  window.addEventListener('resize', listener);
  return () => window.removeEventListener('resize', listener);
}

const showPane = (pane: Pane, shown: boolean) =>
  setState(FITS[pane].matches ? { [pane]: shown } : { overlay: shown ? pane : null });
const togglePane = (pane: Pane) => showPane(pane, FITS[pane].matches ? !getState()[pane] : getState().overlay !== pane);

export const useNarrow = (): boolean => !useFits('sidebar');
export const useSidebarShown = (): boolean => usePaneShown('sidebar');
export const useInspectorShown = (): boolean => usePaneShown('inspector');
export const toggleSidebar = (): void => togglePane('sidebar');
export const toggleInspector = (): void => togglePane('inspector');
export const closeOverlay = (): void => setState({ overlay: null });

export function followLatestExchange(room: string): void {
  if (getState().room === room) setState({ exchange: null, step: null });
}

/** Opens the inspector on a tab, and on an exchange or a step where one is given. */
export function inspect(tab: InspectorTab, at?: { exchange: number | null; step?: number | null }): void {
  setState({ tab, ...(at && { exchange: at.exchange, step: at.step == null ? null : { id: at.step } }) });
  showPane('inspector', true);
}
