import type { Handlers } from '../../contract/command.ts';
import type { delegationCommands } from '../../contract/delegation.ts';
import { explain } from '../../proxy/policy/explain.ts';
import { describeDelegation, patchFor } from '../../proxy/policy/settings.ts';
import { codexModel } from '../../settings/describe-model.ts';
import type { Services } from '../services.ts';

export function delegationHandlers({ settings, proxy }: Services): Handlers<typeof delegationCommands> {
  const describe = () => describeDelegation(settings.config, settings.models());
  return {
    'delegation.get': describe,
    'delegation.update'(update) {
      settings.update(patchFor(update, settings.config));
      return describe();
    },
    'delegation.explain': (question) =>
      explain(question, settings, proxy.availability, codexModel(question.model)?.pin ?? null),
  };
}
