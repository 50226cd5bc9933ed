import type { AgentDraft } from '../../main/contract/agent.ts';
import { Avatar, colorAt } from '../ui/marks.tsx';
import styles from './teams.module.css';

const MOST_FACES = 5;

export const TeamFaces = ({ agents }: { agents: AgentDraft[] }) => (
  <span className={styles.faces}>
    {agents.slice(0, MOST_FACES).map(({ name }, place) => (
      <Avatar key={name} name={name} color={colorAt(place)} />
    ))}
  </span>
);
