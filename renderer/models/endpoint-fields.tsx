import { ADAPTERS, type Adapter } from '../../main/contract/config.ts';
import { Field, TextField } from '../ui/field.tsx';
import { Select } from '../ui/select.tsx';

export const API_NAMES: Record<Adapter, string> = {
  'openai-chat': 'Chat Completions',
  'openai-responses': 'Responses',
  anthropic: 'Anthropic Messages',
  google: 'Gemini',
  'ollama-native': 'Ollama',
  'azure-openai': 'Azure OpenAI',
};

const OPTIONS = ADAPTERS.map((value) => ({ value, label: API_NAMES[value], hint: value }));

export interface Endpoint {
  adapter: Adapter;
  baseUrl: string;
}

export function EndpointFields({ value, onChange }: { value: Endpoint; onChange(value: Endpoint): void }) {
  const bare = value.adapter === 'google' || value.adapter === 'ollama-native';
  const hint = bare ? 'The address alone, with no path.' : 'As in the provider’s docs. It most often ends in /v1.';
  return (
    <>
      <Field label="API">
        <Select
          label="API"
          value={value.adapter}
          options={OPTIONS}
          onChange={(adapter) => onChange({ ...value, adapter })}
        />
      </Field>
      <Field label="Base URL" hint={value.baseUrl.includes('{') ? 'Fill in the part in { }.' : hint}>
        <TextField
          required
          placeholder={bare ? 'https://example.com' : 'https://example.com/v1'}
          value={value.baseUrl}
          onChange={(event) => onChange({ ...value, baseUrl: event.target.value })}
        />
      </Field>
    </>
  );
}
