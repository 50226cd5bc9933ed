/** The messages past `after`, up to `through`, on their way to the model. */
interface Parcel {
  after: number;
  through: number;
  echoed: boolean;
}

/** How far a seat has read. It moves only on Codex's echo of an input, and never over one that has not been echoed. */
export class ReadPosition {
  readonly #parcels = new Map<string, Parcel>();
  #read: number;

  constructor(read: number) {
    this.#read = read;
  }

  get read(): number {
    return this.#read;
  }

  /** Where the next input starts, so that no message is sent twice. */
  get sent(): number {
    return Math.max(this.#read, ...[...this.#parcels.values()].map(({ through }) => through));
  }

  send(id: string, through: number): void {
    this.#parcels.set(id, { after: this.sent, through, echoed: false });
  }

  echo(id: string): void {
    const echoed = this.#parcels.get(id);
    if (echoed) echoed.echoed = true;
    for (const [id, parcel] of this.#parcels) {
      if (!parcel.echoed || parcel.after > this.#read) break;
      this.#read = Math.max(this.#read, parcel.through);
      this.#parcels.delete(id);
    }
  }

  /** What was not echoed is sent again with the next input. */
  recallUnread(): void {
    this.#parcels.clear();
  }
}
