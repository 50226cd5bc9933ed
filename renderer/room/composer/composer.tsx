import { Clock, Paperclip, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import type { RoomView } from '../../../main/contract/rooms.ts';
import { COMPOSER_ID, editDraft, focusComposer, isBlank, sendDraft, useUnsent } from '../../drafts.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Notice } from '../../ui/feedback.tsx';
import { isComposing } from '../../ui/keys.tsx';
import { Thumbnail } from '../thumbnail.tsx';
import { attach } from './attach.ts';
import { useCompletion } from './completion.tsx';
import styles from './composer.module.css';
import { isOpen, Recipient, WorkControls } from './controls.tsx';

function placeholderOf(room: RoomView): string {
  if (room.exchange?.pause) return 'Write a message to continue with';
  if (room.exchange?.outcome === 'awaiting') return 'Write your answer';
  return `${isOpen(room) ? 'Steer' : 'Message'} the room, or type @ for a seat or a file`;
}

export function Composer({ room }: { room: RoomView }) {
  const { draft, sending, error } = useUnsent(room.id);
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [caret, setCaret] = useState(0);
  const blank = isBlank(draft);

  const completion = useCompletion(room, draft.text.slice(0, caret), (length, text) => {
    field.current?.setSelectionRange(caret - length, caret);
    // The only way to edit a field that its own undo can take back.
    document.execCommand('insertText', false, text);
  });

  useEffect(() => {
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
    focusComposer();
  }, []);

  function submit() {
    void sendDraft(room.id);
    focusComposer();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (completion.takes(event)) return event.preventDefault();
    // With nothing to send, Mod+Enter goes on to the keyboard map as Continue.
    if (event.key !== 'Enter' || event.shiftKey || (blank && (event.metaKey || event.ctrlKey))) return;
    event.preventDefault();
    submit();
  }

  return (
    <>
      {error && (
        <Notice tone="error" title="Not sent" actions={<Button onClick={submit}>Retry</Button>}>
          {error}
        </Notice>
      )}
      <div className={styles.queue}>
        {sending.map(({ key, text, images }) => (
          <Notice key={key} icon={Clock} className={styles.sending}>
            <div className="truncate">
              <strong>Sending…</strong> {text.trim().slice(0, 300) || images.map(({ name }) => name).join(', ')}
            </div>
          </Notice>
        ))}
      </div>
      <div className={styles.composer}>
        {completion.list}
        {draft.images.length > 0 && (
          <ul className={styles.images}>
            {draft.images.map((image) => (
              <li key={image.id}>
                <Thumbnail image={image} />
                <IconButton
                  small
                  icon={X}
                  label={`Remove ${image.name}`}
                  onClick={() => editDraft(room.id, { images: draft.images.filter((other) => other !== image) })}
                />
              </li>
            ))}
          </ul>
        )}
        <textarea
          ref={field}
          id={COMPOSER_ID}
          data-pane
          aria-label="Message"
          placeholder={placeholderOf(room)}
          value={draft.text}
          onChange={({ target }) => {
            editDraft(room.id, { text: target.value });
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onBlur={() => setCaret(0)}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            const { files, types } = event.clipboardData;
            // Office programs copy a picture of the text beside the text itself.
            if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
            event.preventDefault();
            void attach(room, [...files]);
          }}
          {...completion.fieldProps}
        />
        <div className={styles.bar}>
          <Recipient room={room} to={draft.to} />
          <IconButton icon={Paperclip} label="Attach images or files" onClick={() => picker.current?.click()} />
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              void attach(room, [...(target.files ?? [])]);
              target.value = '';
            }}
          />
          <span className="grow" />
          <WorkControls room={room} />
          {!(isOpen(room) && blank) && (
            <Button variant="primary" keys="enter" disabled={blank} onClick={submit}>
              Send
            </Button>
          )}
        </div>
      </div>
    </>
  );
}
