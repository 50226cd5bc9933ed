import { Plus } from 'lucide-react';
import { useRef } from 'react';
import { DEFAULT_BUDGETS } from '../../main/contract/budgets.ts';
import { GUIDANCE_VARIABLES, PROACTIVE_HINT } from '../../main/contract/delegation.ts';
import { Button } from '../ui/button.tsx';
import { Stepper, Switch, TextArea } from '../ui/field.tsx';
import { Menu, MenuItem } from '../ui/menu.tsx';
import { Section, SettingRow } from '../ui/screen.tsx';
import styles from './delegation.module.css';
import type { SectionProps } from './use-delegation.ts';
import { useDraft } from './use-draft.ts';

function ChildrenRow({ delegation: { settings }, save }: SectionProps) {
  const threads = settings.maxConcurrentThreadsPerSession;
  return (
    <SettingRow label="Sub-agents at once" hint="Per seat, within the room's budget.">
      <Stepper
        label="Sub-agents at once"
        max={DEFAULT_BUDGETS.subagents}
        value={threads ? threads - 1 : DEFAULT_BUDGETS.subagentsAtOnce}
        onChange={(children) => save({ maxConcurrentThreadsPerSession: children + 1 })}
      />
      {threads && (
        <Button variant="ghost" onClick={() => save({ maxConcurrentThreadsPerSession: null })}>
          Leave it to the budget
        </Button>
      )}
    </SettingRow>
  );
}

function Hint({ text, save }: { text: string } & Pick<SectionProps, 'save'>) {
  // A blank hint cannot be stored, so it stays a draft while the person rewrites it.
  const { field, setDraft } = useDraft(text, async (hint) => /\S/.test(hint) && save({ multiAgentModeHintText: hint }));
  return (
    <>
      {field.value !== PROACTIVE_HINT && (
        <Button variant="ghost" onClick={() => setDraft(PROACTIVE_HINT)}>
          Restore the preset
        </Button>
      )}
      <TextArea aria-label="What seats are told" {...field} />
    </>
  );
}

function GuidanceRow({ delegation: { settings, guidance }, save }: SectionProps) {
  const { field, setDraft } = useDraft(settings.injectionPrompt ?? '', (injectionPrompt) => save({ injectionPrompt }));
  const area = useRef<HTMLTextAreaElement>(null);
  const enabled = settings.multiAgentGuidanceEnabled ?? true;
  const insert = (name: string) => {
    const draft = field.value;
    const { selectionStart = draft.length, selectionEnd = draft.length } = area.current ?? {};
    setDraft(`${draft.slice(0, selectionStart)}{{${name}}}${draft.slice(selectionEnd)}`);
  };
  const variables = (
    <Menu
      align="start"
      trigger={
        <Button variant="ghost" icon={Plus}>
          Insert variable
        </Button>
      }
    >
      {GUIDANCE_VARIABLES.map((name) => (
        <MenuItem key={name} onClick={() => insert(name)}>{`{{${name}}}`}</MenuItem>
      ))}
    </Menu>
  );
  return (
    <SettingRow label="Guidance" hint="Given to every seat that may delegate." action={enabled && variables}>
      <Switch
        label="Guidance"
        value={enabled}
        onChange={(multiAgentGuidanceEnabled) => save({ multiAgentGuidanceEnabled })}
      />
      {enabled && (
        <div className={styles.guidance}>
          <label>
            <span>Your text</span>
            <textarea ref={area} className="mono" placeholder="Leave empty for the built-in text." {...field} />
          </label>
          <section aria-label="Live preview">
            <span>Live preview</span>
            <p>{guidance ?? 'Nothing is added until there is a preferred model, a roster or a fallback chain.'}</p>
          </section>
        </div>
      )}
    </SettingRow>
  );
}

export function BehaviourSection(props: SectionProps) {
  const { delegation, save } = props;
  const hint = delegation.settings.multiAgentModeHintText;
  return (
    <Section title="Behaviour">
      {!props.room && <ChildrenRow {...props} />}
      <SettingRow label="Delegate proactively" hint="Seats may spawn without being asked.">
        <Switch
          label="Delegate proactively"
          value={delegation.proactive}
          onChange={(proactive) => save({ proactive })}
        />
        {hint !== undefined && <Hint text={hint} save={save} />}
      </SettingRow>
      <GuidanceRow {...props} />
    </Section>
  );
}
