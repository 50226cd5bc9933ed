import { Refusal } from '../../contract/refusal.ts';

/** A recovery that failed, as opposed to one that a pause or a budget held back. */
export class Unrecovered extends Refusal {
  constructor(cause: string) {
    super(
      `A task that ChatGPT encrypted could not be recovered, so nothing was sent: ${cause}. ` +
        'Use a ChatGPT model here, or start a new session with the parent on v1.',
    );
  }
}
