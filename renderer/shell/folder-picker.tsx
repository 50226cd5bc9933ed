import { CornerLeftUp, Folder } from 'lucide-react';
import { useState } from 'react';
import type { Closable } from '../dialogs.tsx';
import { useQuery } from '../engine.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/feedback.tsx';
import { Field, TextField } from '../ui/field.tsx';
import { NavItem } from './nav-item.tsx';
import styles from './palette.module.css';

export function FolderPicker({ onChoose, onClose }: Closable & { onChoose(path: string): unknown }) {
  const [listed, setListed] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const listing = useQuery('folders.list', { path: listed });
  const path = typed ?? listed ?? listing.data?.path ?? '';

  /** What is typed after the last separator narrows the list. */
  const start = typed?.slice(listed?.length).toLowerCase() ?? '';

  function enter(folder: string) {
    setListed(folder);
    setTyped(undefined);
  }

  return (
    <Dialog
      title="Choose a folder"
      description="These are the folders of the machine that Roundtable runs on."
      onClose={onClose}
      action={{
        label: 'Open',
        disabled: !path.trim() || (listing.error !== undefined && !start),
        run: () => onChoose(path.trim()),
      }}
    >
      <Field label="Folder">
        <TextField
          className="mono"
          value={path}
          onChange={({ target: { value } }) => {
            setTyped(value);
            setListed(/^.*[\\/]/.exec(value)?.[0]);
          }}
        />
      </Field>
      <div className={styles.folders}>
        <Loaded query={listing}>
          {({ parent, folders }) => (
            <>
              {parent && <NavItem icon={<CornerLeftUp />} label="Parent folder" onClick={() => enter(parent)} />}
              {folders
                .filter(({ name }) => name.toLowerCase().startsWith(start))
                .map((folder) => (
                  <NavItem key={folder.path} icon={<Folder />} label={folder.name} onClick={() => enter(folder.path)} />
                ))}
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
