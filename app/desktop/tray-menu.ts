import type { MenuItemConstructorOptions as Item } from 'electron';
import type { Api, Input } from '../../main/contract/api.ts';
import { CAPS, SURFACE_MODES } from '../../main/contract/delegation.ts';
import { formatDollars, plural } from '../../main/contract/format.ts';
import type { RoomSummary } from '../../main/contract/rooms.ts';
import type { Activity } from './activity.ts';
import type { TrayMood } from './tray-icon.ts';
import type { MainWindow } from './window.ts';

const MAX_ROOMS = 8;
const MAX_MODELS = 20;
const SEPARATOR: Item = { type: 'separator' };

/** A menu reads "&" as the mark of a shortcut. */
const literal = (text: string) => text.replaceAll('&', '&&');

interface TrayContent {
  mood: TrayMood;
  summary: string;
  items: Item[];
}

/** What the tray shows now. A toggle hands its call to `apply`. */
export async function trayContent(
  api: Api,
  { working, waiting }: Activity,
  window: MainWindow,
  apply: (change: Promise<unknown>) => void,
): Promise<TrayContent> {
  const [{ config, problem }, { settings, proactive, roster }, { models }, today, codex] = await Promise.all([
    api.call('settings.get', {}),
    api.call('delegation.get', {}),
    api.call('models.list', {}),
    api.call('usage.today', {}),
    api.call('codex.connection', {}),
  ]);

  const toggle = (label: string, checked: boolean, change: (checked: boolean) => Promise<unknown>): Item => ({
    label,
    type: 'checkbox',
    checked,
    click: () => apply(change(!checked)),
  });
  const choice = (
    label: string,
    key: keyof typeof settings,
    values: readonly string[],
    unset: string,
    ...more: Item[]
  ) => {
    const current = String(settings[key] ?? unset);
    const option = (value: string): Item => ({
      label: literal(value),
      type: 'radio',
      checked: value === current,
      click: () =>
        apply(api.call('delegation.update', { [key]: value === unset ? null : value } as Input<'delegation.update'>)),
    });
    const options = new Set([...(values.includes(unset) ? [] : [unset]), ...values, current]);
    return { label: `${label}: ${literal(current)}`, submenu: [...[...options].map(option), ...more] };
  };
  const roomItem = ({ id, name, status }: RoomSummary): Item => ({
    label: `${literal(name)}: ${status.replace('-', ' ')}`,
    click: () => window.show({ type: 'show-room', room: id }),
  });
  const screen = (label: string, command: 'usage' | 'delegation' | 'settings'): Item => ({
    label,
    click: () => window.show({ type: 'command', command }),
  });

  const likelyModels = [...new Set([...roster, ...models.map(({ id }) => id)])].slice(0, MAX_MODELS);
  const activity = working.length > 0 ? `Working in ${plural(working.length, 'room')}` : 'No seat is working';
  const summary = config.paused ? 'Everything is paused' : activity;
  const needed = waiting.some(({ status }) => status === 'needs-you');
  return {
    mood: config.paused ? 'paused' : needed ? 'waiting' : working.length > 0 ? 'working' : 'idle',
    summary,
    items: [
      { label: summary, enabled: false },
      ...[...new Set([...waiting, ...working])]
        .sort((a, b) => b.updatedAt - a.updatedAt)
        .slice(0, MAX_ROOMS)
        .map(roomItem),
      screen(`Today: ${formatDollars(today.cost)} of ${formatDollars(today.budget)}`, 'usage'),
      ...(problem ? [screen('config.json cannot be used…', 'settings')] : []),
      SEPARATOR,
      toggle('Pause everything', config.paused, (paused) => api.call('rooms.pauseAll', { paused })),
      choice('Effort cap', 'effortCap', CAPS, 'none'),
      choice('Sub-agent cap', 'subagentEffortCap', CAPS, 'none'),
      choice('Surface', 'multiAgentMode', SURFACE_MODES, 'default'),
      toggle('Delegate proactively', proactive, (on) => api.call('delegation.update', { proactive: on })),
      choice(
        'Preferred sub-agent model',
        'injectionModel',
        likelyModels,
        'none',
        SEPARATOR,
        screen('More…', 'delegation'),
      ),
      toggle('Connect my Codex', codex.connected, (on) => api.call(on ? 'codex.connect' : 'codex.disconnect', {})),
      SEPARATOR,
      { label: 'Open Roundtable', click: () => window.show() },
      { label: 'Open Folder…', click: () => window.openFolder() },
      { label: 'Quit', role: 'quit' },
    ],
  };
}
