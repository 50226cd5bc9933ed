import { CirclePlay, Folder, FolderDown, User } from 'lucide-react';
import { host, useQuery } from '../engine.ts';
import { baseName, relativeTo } from '../paths.ts';
import { useRooms } from '../rooms.ts';
import { COMMANDS, SCREEN_NAMES } from '../shell/commands.ts';
import { openRoom } from '../shell/folders.ts';
import { Button } from '../ui/button.tsx';
import { colorAt, initialOf } from '../ui/marks.tsx';
import { ScreenHeader } from '../ui/screen.tsx';
import { attempt } from '../ui/toast.tsx';
import { StartingTeam } from './starting-team.tsx';
import { WaysToRun } from './ways-to-run.tsx';
import styles from './welcome.module.css';

const MOST_RECENT = 4;
/** Where each seat sits, in degrees from the head of the table. The person is at its foot. */
const PLACES = [0, 60, 300, 120, 240];

export function WelcomeScreen() {
  const rooms = useRooms(({ list }) => list) ?? [];
  const teams = useQuery('teams.list', {}, ['settings.changed']);
  const team = teams.data?.teams.find(({ name }) => name === teams.data?.defaultTeam);
  const home = useQuery('settings.get', {}).data?.home;
  // A scratch folder, which lies in the data folder, is nobody's project.
  const recent = [...new Set(rooms.map(({ workspace }) => workspace))]
    .filter((workspace) => home && !relativeTo(home, workspace))
    .slice(0, MOST_RECENT);
  const firstRun = rooms.length === 0;
  return (
    <div className={styles.screen} data-first-run={firstRun}>
      {firstRun ? <ScreenLinks /> : <ScreenHeader title="New room" />}
      <div className={styles.scroller}>
        <div className={styles.page}>
          {firstRun && (
            <div className={styles.greeting}>
              <h1>Welcome to Roundtable</h1>
              <p>Several agents, one conversation, your project in the middle.</p>
            </div>
          )}
          <div className={styles.target}>
            <RoundTable names={team?.agents.map(({ name }) => name) ?? []} />
            <h2>{host.desktop ? 'Drop' : 'Choose'} a project folder to open a room</h2>
            <p className="muted">Seats read and edit inside it. You can review or undo every exchange.</p>
            <div className={styles.choices}>
              <Button variant="primary" keys={COMMANDS['open-folder'].keys} onClick={COMMANDS['open-folder'].run}>
                Choose folder
              </Button>
              {recent.map((workspace) => (
                <Button key={workspace} icon={Folder} title={workspace} onClick={() => attempt(openRoom(workspace))}>
                  {baseName(workspace)}
                </Button>
              ))}
              <Button variant="ghost" onClick={() => attempt(openRoom())}>
                Start without one
              </Button>
            </div>
          </div>
          <p className={styles.demo}>
            <CirclePlay />
            <Button variant="link" onClick={COMMANDS.demo.run}>
              {COMMANDS.demo.label}
            </Button>
            <span className="muted">No key, no cost, under a minute.</span>
          </p>
          <div className={styles.columns}>
            <WaysToRun />
            <StartingTeam query={teams} />
          </div>
        </div>
      </div>
    </div>
  );
}

const ScreenLinks = () => (
  <nav className={styles.links} aria-label="Screens">
    {SCREEN_NAMES.map((name) => (
      <Button key={name} variant="ghost" icon={COMMANDS[name].icon} onClick={COMMANDS[name].run}>
        {COMMANDS[name].label}
      </Button>
    ))}
  </nav>
);

const RoundTable = ({ names }: { names: string[] }) => (
  <div className={styles.table} aria-hidden>
    <FolderDown />
    {PLACES.map((angle, place) => (
      <span key={angle} style={{ '--angle': `${angle}deg`, color: names[place] && colorAt(place) } as object}>
        {names[place] && initialOf(names[place])}
      </span>
    ))}
    <span style={{ '--angle': '180deg' } as object}>
      <User />
    </span>
  </div>
);
