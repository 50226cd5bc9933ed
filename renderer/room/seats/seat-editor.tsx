import { Bookmark, RotateCcw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { type Agent, type Attention, sameName, type TraceDetail } from '../../../main/contract/agent.ts';
import { EFFORTS } from '../../../main/contract/effort.ts';
import { Refusal } from '../../../main/contract/refusal.ts';
import type { RoomView } from '../../../main/contract/rooms.ts';
import type { Closable } from '../../dialogs.tsx';
import { engine } from '../../engine.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Columns, Field, Group, Switch, TextArea, TextField } from '../../ui/field.tsx';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import { EffortPicker, ModelPicker, useModels } from '../../ui/model-picker.tsx';
import { type Option, Segmented } from '../../ui/segmented.tsx';
import { Select } from '../../ui/select.tsx';
import { attempt, toast } from '../../ui/toast.tsx';

const ATTENTIONS: Option<Attention>[] = [
  { value: 'none', label: 'Nothing', hint: 'No message wakes it.' },
  { value: 'named', label: 'Its name', hint: 'It costs nothing until someone addresses it.' },
  { value: 'broadcast', label: 'The room', hint: 'Also every message that names nobody.' },
  { value: 'presence', label: 'Arrivals too', hint: 'Also when a seat comes or goes.' },
];
const SUMMARIES: Option<Agent['reasoningSummary']>[] = [
  { value: 'auto', label: 'Automatic' },
  { value: 'concise', label: 'Concise' },
  { value: 'detailed', label: 'Detailed' },
  { value: 'none', label: 'None' },
];
const DETAILS: Option<TraceDetail>[] = [
  { value: 'full', label: 'In full' },
  { value: 'short', label: 'Shortened' },
  { value: 'omit', label: 'Left out' },
];

const blankAgent = ({ seats }: RoomView): Agent => ({
  name: '',
  identity: '',
  instructions: '',
  model: seats[0]?.agent.model ?? '',
  effort: null,
  reasoningSummary: 'auto',
  attention: seats.length === 0 ? 'broadcast' : 'named',
  access: 'write',
  delegate: false,
  trace: { thinking: 'full', toolOutput: 'full' },
});

export function SeatEditor({ room, agent: known, onClose }: Closable & { room: RoomView; agent?: Agent }) {
  const [agent, setAgent] = useState(known ?? blankAgent(room));
  const [seated, setSeated] = useState(!known || !room.reserve.includes(known));
  const edit = (change: Partial<Agent>) => setAgent({ ...agent, ...change });
  const models = useModels();
  const effortsOf = (model: string) =>
    EFFORTS.filter((effort) => models.find(({ id }) => id === model)?.efforts.includes(effort));

  function save() {
    const present = [...room.seats.map((seat) => seat.agent), ...room.reserve];
    if (!known && present.some(({ name }) => sameName(name, agent.name.trim()))) {
      throw new Refusal(`This room already has "${agent.name}". Pick another name.`);
    }
    return engine.call('seat.save', { room: room.id, agent, seated });
  }

  return (
    <Dialog
      wide
      title={known ? `Edit ${known.name}` : 'New agent'}
      onClose={onClose}
      action={{ label: known ? 'Save' : 'Add', run: save }}
      footer={<MoreActions room={room.id} agent={agent} known={known !== undefined} onClose={onClose} />}
    >
      <Columns>
        {!known && (
          <Field label="Name">
            <TextField
              required
              placeholder="tester"
              value={agent.name}
              onChange={(e) => edit({ name: e.target.value })}
            />
          </Field>
        )}
        <Group label="Model">
          <ModelPicker
            label="Model"
            value={agent.model || null}
            onChange={(model) =>
              model && edit({ model, effort: effortsOf(model).find((effort) => effort === agent.effort) ?? null })
            }
          />
        </Group>
        <Group label="Effort">
          <EffortPicker
            label="Effort"
            value={agent.effort}
            efforts={effortsOf(agent.model)}
            onChange={(effort) => edit({ effort })}
          />
        </Group>
      </Columns>
      <Field label="Role" hint="What the other seats are told about it.">
        <TextField value={agent.identity} onChange={(event) => edit({ identity: event.target.value })} />
      </Field>
      <Field label="Instructions" hint="What only this seat is told.">
        <TextArea value={agent.instructions} onChange={(event) => edit({ instructions: event.target.value })} />
      </Field>
      <Group label="Wakes for" hint={ATTENTIONS.find(({ value }) => value === agent.attention)?.hint}>
        <Segmented
          label="Attention"
          value={agent.attention}
          options={ATTENTIONS}
          onChange={(attention) => edit({ attention })}
        />
      </Group>
      <Columns>
        <Switch
          label="May change files"
          value={agent.access === 'write'}
          onChange={(on) => edit({ access: on ? 'write' : 'read' })}
        >
          May change files
        </Switch>
        <Switch label="May start sub-agents" value={agent.delegate} onChange={(delegate) => edit({ delegate })}>
          May start sub-agents
        </Switch>
        <Switch label="Waits in reserve" value={!seated} onChange={(reserved) => setSeated(!reserved)}>
          Waits in reserve
        </Switch>
      </Columns>
      <Columns>
        <Choice
          label="Reasoning summary"
          value={agent.reasoningSummary}
          options={SUMMARIES}
          onChange={(reasoningSummary) => edit({ reasoningSummary })}
        />
        <Choice
          label="Thinking in the trace"
          value={agent.trace.thinking}
          options={DETAILS}
          onChange={(thinking) => edit({ trace: { ...agent.trace, thinking } })}
        />
        <Choice
          label="Tool output in the trace"
          value={agent.trace.toolOutput}
          options={DETAILS}
          onChange={(toolOutput) => edit({ trace: { ...agent.trace, toolOutput } })}
        />
      </Columns>
    </Dialog>
  );
}

const Choice: typeof Select = (props) => (
  <Group label={props.label}>
    <Select {...props} />
  </Group>
);

function MoreActions({ room, agent, known, onClose }: Closable & { room: string; agent: Agent; known: boolean }) {
  const { name } = agent;
  const keep = () => engine.call('agents.save', { agent }).then(() => toast(`${name} can now be added to any room.`));
  const reset = () => engine.call('seat.reset', { room, name }).then(() => toast(`${name} will start a fresh thread.`));
  const remove = () => engine.call('seat.remove', { room, name }).then(onClose);
  return (
    <Menu align="start" trigger={<Button variant="ghost">More…</Button>}>
      <MenuItem icon={Bookmark} onClick={() => attempt(keep())}>
        Save for other rooms
      </MenuItem>
      <MenuItem icon={RotateCcw} disabled={!known} onClick={() => attempt(reset())}>
        Start a fresh thread
      </MenuItem>
      <MenuItem icon={Trash2} danger disabled={!known} onClick={() => attempt(remove())}>
        Remove from this room
      </MenuItem>
    </Menu>
  );
}
