import { Archive, Folder, PanelLeft } from 'lucide-react';
import { useState } from 'react';
import { formatDollars, plural } from '../../main/contract/format.ts';
import type { RoomStatus, RoomSummary } from '../../main/contract/rooms.ts';
import { useQuery } from '../engine.ts';
import { showRoom, toggleSidebar, useNavigation } from '../navigation.ts';
import { baseName } from '../paths.ts';
import { useProxyProblem } from '../proxy.ts';
import { useRooms } from '../rooms.ts';
import { formatAge, useNow } from '../time.ts';
import { IconButton } from '../ui/button.tsx';
import { Shortcut } from '../ui/keys.tsx';
import { Dot, Meter } from '../ui/marks.tsx';
import { COMMANDS, type Command, SCREEN_NAMES } from './commands.ts';
import { NavItem } from './nav-item.tsx';
import styles from './sidebar.module.css';

const STATUSES: Record<Exclude<RoomStatus, 'idle'>, { label: string; dot: string; tone: string }> = {
  working: { label: 'Working', dot: 'var(--success-dot)', tone: 'muted' },
  'needs-you': { label: 'Needs you', dot: 'var(--attention-dot)', tone: 'attention' },
  paused: { label: 'Paused', dot: 'var(--attention-dot)', tone: 'attention' },
  failed: { label: 'Failed', dot: 'var(--error-dot)', tone: 'error' },
};

export function Sidebar({ connected }: { connected: boolean }) {
  const rooms = useRooms(({ list }) => list) ?? [];
  const screen = useNavigation(({ screen }) => screen);
  const [archiveOpen, setArchiveOpen] = useState(false);
  const archived = rooms.filter((room) => room.archived);
  const active = rooms.filter((room) => !room.archived);
  return (
    <nav className={styles.sidebar} aria-label="Sidebar" data-pane tabIndex={-1}>
      <div className={styles.top}>
        Roundtable
        <IconButton icon={PanelLeft} label="Hide sidebar" keys="mod+b" onClick={toggleSidebar} />
      </div>
      <div className={styles.group}>
        <CommandItem command={COMMANDS['new-room']} current={screen === 'welcome'} keys />
        <CommandItem command={COMMANDS.search} keys />
      </div>
      <div className={styles.rooms}>
        {[...new Set(active.map(({ workspace }) => workspace))].map((workspace) => (
          <div key={workspace} className={styles.group}>
            <div className={styles.folder} title={workspace}>
              <Folder />
              <span className="truncate">{baseName(workspace)}</span>
            </div>
            <RoomItems rooms={active.filter((room) => room.workspace === workspace)} />
          </div>
        ))}
        {archived.length > 0 && (
          <div className={styles.group}>
            <NavItem
              icon={<Archive />}
              label="Archived"
              aria-expanded={archiveOpen}
              onClick={() => setArchiveOpen(!archiveOpen)}
            >
              <small className="muted">{archived.length}</small>
            </NavItem>
            {archiveOpen && <RoomItems rooms={archived} />}
          </div>
        )}
      </div>
      <div className={styles.group}>
        {SCREEN_NAMES.map((name) => (
          <CommandItem key={name} command={COMMANDS[name]} current={screen === name} />
        ))}
      </div>
      <Status connected={connected} />
    </nav>
  );
}

const CommandItem = ({ command, current, keys }: { command: Command; current?: boolean; keys?: boolean }) => (
  <NavItem icon={<command.icon />} label={command.label} current={current} onClick={command.run}>
    {keys && command.keys && <Shortcut keys={command.keys} />}
  </NavItem>
);

function RoomItems({ rooms }: { rooms: RoomSummary[] }) {
  const open = useNavigation(({ screen, room }) => screen === 'room' && room);
  const now = useNow(60_000);
  return rooms.map(({ id, name, status, updatedAt }) => {
    const look = status === 'idle' ? undefined : STATUSES[status];
    return (
      <NavItem
        key={id}
        icon={<Dot color={look?.dot} hollow={!look} />}
        label={name}
        title={name}
        current={id === open}
        onClick={() => showRoom(id)}
      >
        <small className={look?.tone ?? 'muted'}>{look?.label ?? formatAge(now - updatedAt)}</small>
      </NavItem>
    );
  });
}

function Status({ connected }: { connected: boolean }) {
  const models = useQuery('models.list', {}, ['settings.changed']).data?.models;
  const { data: today } = useQuery(
    'usage.today',
    {},
    (event) => event.type === 'settings.changed' || (event.type === 'request' && event.request.state !== 'streaming'),
  );
  const proxyProblem = useProxyProblem();
  if (!models || !today) return <div className={styles.status} />;
  const providers = new Set(models.map(({ provider }) => provider).filter((provider) => provider !== 'combo')).size;
  const trouble =
    (!connected && 'Reconnecting') || (proxyProblem && 'Proxy failed') || (providers === 0 && 'No model yet');
  const share = today.cost / today.budget;
  return (
    <div className={styles.status}>
      <span className={styles.icon}>
        <Dot color={trouble ? 'var(--attention-dot)' : 'var(--success-dot)'} />
      </span>
      <span className="secondary">{trouble || 'Ready'}</span>
      <small>{plural(providers, 'provider')}</small>
      <span className={styles.today}>Today</span>
      <span className="figures">
        <strong>{formatDollars(today.cost)}</strong> of {formatDollars(today.budget).replace('.00', '')}
      </span>
      <Meter label="Daily budget used" value={share} color={share >= 0.85 ? 'var(--attention-dot)' : undefined} />
      {today.problem && <p className="error">{today.problem}</p>}
    </div>
  );
}
