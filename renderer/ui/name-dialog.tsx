import { useState } from 'react';
import { Dialog } from './dialog.tsx';
import { Field, TextField } from './field.tsx';

interface NameDialogProps {
  title: string;
  name: string;
  save(name: string): unknown;
  onClose(): void;
}

export function NameDialog({ title, save, onClose, ...props }: NameDialogProps) {
  const [name, setName] = useState(props.name);
  return (
    <Dialog title={title} onClose={onClose} action={{ label: 'Save', disabled: !name.trim(), run: () => save(name) }}>
      <Field label="Name">
        <TextField
          value={name}
          onChange={(event) => setName(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
      </Field>
    </Dialog>
  );
}
