import { useState } from 'react';
import { CAPS, MAX_ROSTER, SURFACE_MODES } from '../../main/contract/delegation.ts';
import { Button } from '../ui/button.tsx';
import { Switch } from '../ui/field.tsx';
import { EffortPicker, ModelPicker } from '../ui/model-picker.tsx';
import { Section, SettingRow } from '../ui/screen.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { AddModel, Chain } from './chips.tsx';
import styles from './delegation.module.css';
import { Roster } from './roster.tsx';
import type { SectionProps } from './use-delegation.ts';

const SURFACE_NOTES = {
  v1: "Sub-agents start from their parent's history.",
  default: 'ChatGPT seats get v1, and all others v2.',
  v2: "ChatGPT encrypts its tasks, so other providers can't read them.",
};

function SurfaceRow({ delegation: { settings }, save }: SectionProps) {
  const mode = settings.multiAgentMode === 'v2-plaintext' ? 'v2' : (settings.multiAgentMode ?? 'default');
  return (
    <SettingRow label="Surface" hint="Which spawn tools seats are given.">
      <Segmented
        label="Surface"
        value={mode}
        options={SURFACE_MODES.map((value) => ({ value, label: value }))}
        onChange={(multiAgentMode) => save({ multiAgentMode })}
      />
      <span className="small muted">{SURFACE_NOTES[mode]}</span>
      {mode === 'v2' && (
        <div className={styles.line}>
          <Switch
            label="Keep ChatGPT models on v1"
            value={settings.keepNativeChatGptOnV1 ?? false}
            onChange={(keepNativeChatGptOnV1) => save({ keepNativeChatGptOnV1 })}
          >
            Keep ChatGPT models on v1
          </Switch>
        </div>
      )}
    </SettingRow>
  );
}

function RosterRow({ delegation: { settings, roster }, save }: SectionProps) {
  const models = settings.subagentModels ?? roster.slice(0, MAX_ROSTER);
  const onChange = (subagentModels: string[] | null) => save({ subagentModels });
  return (
    <SettingRow
      label="Roster"
      hint="Models offered to seats, in order. Drag, or press Alt and an arrow."
      action={
        <>
          {models.length < MAX_ROSTER && (
            <AddModel label="Add model to the roster" taken={models} onAdd={(id) => onChange([...models, id])}>
              Add model
            </AddModel>
          )}
          {settings.subagentModels && (
            <Button variant="ghost" aria-label="Reset the roster" onClick={() => onChange(null)}>
              Reset
            </Button>
          )}
        </>
      }
    >
      <Roster models={models} onChange={onChange} />
    </SettingRow>
  );
}

const PreferredRow = ({ delegation: { settings }, save }: SectionProps) => (
  <SettingRow label="Preferred model and effort" hint="Suggested to seats for their sub-agents.">
    <ModelPicker
      label="Preferred model"
      none="No preference"
      className={styles.wide}
      value={settings.injectionModel ?? null}
      onChange={(injectionModel) => save({ injectionModel })}
    />
    {settings.injectionModel && (
      <>
        <EffortPicker
          label="Preferred effort"
          efforts={CAPS}
          value={settings.injectionEffort ?? null}
          onChange={(injectionEffort) => save({ injectionEffort })}
        />
        <Switch
          label="Use when none is named"
          value={settings.syncCodexSubagentDefaults ?? false}
          onChange={(syncCodexSubagentDefaults) => save({ syncCodexSubagentDefaults })}
        >
          Use when none is named
        </Switch>
      </>
    )}
  </SettingRow>
);

function FallbackRow({ delegation: { settings }, save }: SectionProps) {
  // A model's own chain is saved once it has a first entry.
  const [begun, setBegun] = useState<string>();
  const chains = { ...(begun && { [begun]: [] }), ...settings.subagentModelFallbackByModel };
  return (
    <SettingRow
      label="Fallback chain"
      hint="Tried in order when a sub-agent fails."
      action={
        <AddModel label="Add a chain for one model" taken={Object.keys(chains)} onAdd={setBegun}>
          Chain for one model
        </AddModel>
      }
    >
      <Chain
        label="The fallback chain"
        models={settings.subagentModelFallback ?? []}
        onChange={(models) => save({ subagentModelFallback: models.length > 0 ? models : null })}
      />
      {Object.entries(chains).map(([primary, chain]) => (
        <Chain
          key={primary}
          label={`The chain of ${primary}`}
          primary={primary}
          models={chain}
          onChange={async (models) => {
            await save({ subagentModelFallbackByModel: { [primary]: models.length > 0 ? models : null } });
            if (primary === begun) setBegun(undefined);
          }}
        />
      ))}
    </SettingRow>
  );
}

export const SubagentsSection = (props: SectionProps) => (
  <Section title="Sub-agents">
    {!props.room && (
      <>
        <SurfaceRow {...props} />
        <RosterRow {...props} />
        <PreferredRow {...props} />
      </>
    )}
    <FallbackRow {...props} />
  </Section>
);
