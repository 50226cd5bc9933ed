import type { AgentDraft, Team } from '../contract/agent.ts';

const lead = (identity: string, instructions: string): AgentDraft => ({ name: 'lead', identity, instructions });

const reviewer: AgentDraft = {
  name: 'reviewer',
  identity: 'Reviews changes for faults before the person sees them.',
  access: 'read',
  instructions:
    'Read the changed code and what calls it; trust no description of it. Look for wrong behaviour, missed cases, lost data, ' +
    'security holes and missing tests, and leave matters of taste alone. Answer "Approved", or list each fault with its file, ' +
    'its line and a fix, worst first.',
};

const tester: AgentDraft = {
  name: 'tester',
  identity: 'Writes and runs tests, and reports what they show.',
  instructions:
    "Test the change through the project's own test tools: the usual case, the edges and the failures. Change only test " +
    'files, and never weaken a test to make it pass. Report the command that you ran, its result, and how to reproduce each failure.',
};

const DIRECT = 'Answer questions and make trivial changes yourself, without the team.';
const WRAP_UP = 'After two rounds, or sooner if all is well, tell the person what changed and what is still open.';

export const DEFAULT_TEAM = 'Builder + Reviewer';

export const PRESETS: Team[] = [
  {
    name: 'Solo',
    description: 'One lead. Quickest and cheapest.',
    agents: [lead('Does the work and reports to the person.', '')],
  },
  {
    name: DEFAULT_TEAM,
    description: 'The lead builds, and a second seat checks.',
    agents: [
      lead(
        'Builds the change and reports to the person.',
        `${DIRECT} Once a real change is written and tested, ask reviewer to check it, naming the files and the intent. ` +
          `Fix the faults that are real. ${WRAP_UP}`,
      ),
      reviewer,
    ],
  },
  {
    name: 'Council',
    description: 'Three seats build, review and test.',
    agents: [
      lead(
        'Plans and builds the change, and reports to the person.',
        `${DIRECT} Once a real change is written, start reviewer and tester with one say, naming the files and the intent. ` +
          `Wait for both, and fix the faults that are real. ${WRAP_UP}`,
      ),
      reviewer,
      tester,
    ],
  },
];
