import type { Attachment } from '../../main/contract/journal.ts';
import { type Closable, showDialog } from '../dialogs.tsx';
import { useQuery } from '../engine.ts';
import { Dialog } from '../ui/dialog.tsx';
import styles from './thumbnail.module.css';

const Picture = ({ name, src, onClose }: Closable & { name: string; src: string }) => (
  <Dialog wide title={name} onClose={onClose}>
    <img className={styles.picture} src={src} alt={name} />
  </Dialog>
);

/** An attached image, which a click enlarges. */
export function Thumbnail({ image: { id, name } }: { image: Attachment }) {
  const { data: src, error } = useQuery('image.get', { id });
  return (
    <button
      type="button"
      className={styles.thumbnail}
      title={error ?? name}
      disabled={!src}
      onClick={() => src && showDialog(Picture, { name, src })}
    >
      {src ? <img src={src} alt={name} /> : name}
    </button>
  );
}
