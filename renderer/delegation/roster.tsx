import { GripVertical, X } from 'lucide-react';
import { useRef } from 'react';
import { IconButton } from '../ui/button.tsx';
import { Tag } from '../ui/marks.tsx';
import { routeOf, useModels } from '../ui/model-picker.tsx';
import { Card } from '../ui/screen.tsx';
import { type ListProps, moved, reorderByKey } from './chips.tsx';
import styles from './delegation.module.css';

export function Roster(list: ListProps) {
  const { models, onChange } = list;
  const known = useModels();
  const dragged = useRef<string>(undefined);
  if (models.length === 0) return <span className="small muted">Empty: parents are told of no models.</span>;
  return (
    <Card>
      {models.map((id, index) => {
        const model = known.find((candidate) => candidate.id === id);
        return (
          <li
            key={id}
            className={styles.member}
            draggable
            onKeyDown={reorderByKey(list, id)}
            onDragStart={() => {
              dragged.current = id;
            }}
            onDragEnd={() => {
              dragged.current = undefined;
            }}
            onDragOver={(event) => dragged.current && event.preventDefault()}
            onDrop={() => dragged.current && onChange(moved(models, dragged.current, index))}
          >
            <GripVertical className="muted" />
            <span className="muted figures">{index + 1}</span>
            <span className={`truncate ${styles.name}`}>{id}</span>
            <span className="muted truncate">
              {model ? routeOf(model) : known.length > 0 && <Tag tone="attention">Not available</Tag>}
            </span>
            <IconButton
              small
              icon={X}
              label={`Remove ${id} from the roster`}
              onClick={() => onChange(models.filter((other) => other !== id))}
            />
          </li>
        );
      })}
    </Card>
  );
}
