import { Command } from 'cmdk';
import { MessageSquare, MessagesSquare, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Closable } from '../dialogs.tsx';
import { useQuery } from '../engine.ts';
import { showRoom, useNavigation } from '../navigation.ts';
import { baseName } from '../paths.ts';
import { roomActions } from '../room/room-actions.tsx';
import { useRooms } from '../rooms.ts';
import { formatClock } from '../time.ts';
import { Modal } from '../ui/dialog.tsx';
import { spellKeys } from '../ui/keys.tsx';
import { COMMANDS } from './commands.ts';
import styles from './palette.module.css';

const MOST_ROOMS = 8;

interface Entry {
  id: string;
  icon: ReactNode;
  label: string;
  hint?: string;
  run(): unknown;
}

/** Rooms, commands, and a full-text search of every room's messages. */
export function Palette({ onClose }: Closable) {
  const [typed, setTyped] = useState('');
  const { list = [], view } = useRooms();
  const room = useNavigation(({ screen }) => screen === 'room') ? view : undefined;
  const query = typed.trim();
  const hits = useQuery('rooms.search', query ? { query } : null);
  const words = query.toLowerCase().split(/\s+/);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));

  const groups: Record<string, Entry[]> = {
    Rooms: list
      .filter(({ name, workspace, archived }) => (query || !archived) && matches(`${name} ${baseName(workspace)}`))
      .slice(0, MOST_ROOMS)
      .map(({ id, name, workspace, archived }) => ({
        id,
        icon: <MessagesSquare />,
        label: name,
        hint: archived ? 'Archived' : baseName(workspace),
        run: () => showRoom(id),
      })),
    Commands: [...Object.values(COMMANDS).filter(({ inRoom }) => room || !inRoom), ...(room ? roomActions(room) : [])]
      .filter((command) => command !== COMMANDS.search && matches(command.label))
      .map((command) => ({
        id: command.label,
        icon: <command.icon />,
        label: command.label,
        hint: 'keys' in command && command.keys ? spellKeys(command.keys) : undefined,
        run: command.run,
      })),
    // Hits lag behind the keys, and Enter must not open one that only the earlier keys matched.
    Messages: (hits.data ?? [])
      .filter(({ excerpt }) => !hits.stale || matches(excerpt))
      .map(({ room, roomName, seq, at, from, excerpt }) => ({
        id: `${room}#${seq}`,
        icon: <MessageSquare />,
        label: from ? `${from}: ${excerpt}` : excerpt,
        hint: `${roomName} · ${formatClock(at)}`,
        run: () => showRoom(room, seq),
      })),
  };

  // Messages arrive after the keys that asked for them, and the first result must be ready for Enter.
  const [moved, setMoved] = useState({ typed, id: '' });
  const ids = Object.values(groups).flatMap((entries) => entries.map(({ id }) => id));
  const selected = moved.typed === typed && ids.includes(moved.id) ? moved.id : (ids[0] ?? '');

  return (
    <Modal label="Search" className={styles.palette} onClose={onClose}>
      <Command
        label="Search"
        loop
        shouldFilter={false}
        value={selected}
        onValueChange={(id) => setMoved({ typed, id })}
      >
        <div className={styles.input}>
          <Search />
          <Command.Input placeholder="Search rooms, messages and commands" value={typed} onValueChange={setTyped} />
        </div>
        <Command.List label="Results" hidden={ids.length === 0}>
          {Object.entries(groups).map(
            ([heading, entries]) =>
              entries.length > 0 && (
                <Command.Group key={heading} heading={heading}>
                  {entries.map(({ id, icon, label, hint, run }) => (
                    <Command.Item
                      key={id}
                      value={id}
                      onSelect={() => {
                        onClose();
                        run();
                      }}
                    >
                      {icon}
                      <span className="grow truncate">{label}</span>
                      <span className={styles.hint}>{hint}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ),
          )}
        </Command.List>
        {(hits.error || ids.length === 0) && (
          <p className={styles.nothing}>{hits.error ?? (hits.stale ? 'Searching…' : 'Nothing matches.')}</p>
        )}
      </Command>
    </Modal>
  );
}
