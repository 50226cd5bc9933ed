const TAGS = ['<think>', '<thinking>', '</think>', '</thinking>'];
const NEXT_TAG = /<\/?think(?:ing)?>/;

interface Sink {
  text(delta: string): void;
  thinking(delta: string): void;
}

const mayBecomeTag = (text: string) => TAGS.some((tag) => tag.startsWith(text));

/**
 * Splits reasoning in `<think>` tags from the answer, however the stream is cut. Tags count only in an answer that
 * opens with one, and never inside code, so a model can still write about them.
 */
export class ThinkTags {
  #state: 'undecided' | 'thinking' | 'answer' | 'untagged';
  /** What may yet turn out to be a tag. */
  #held = '';
  #thought = '';
  #answered = false;
  #inCode = false;

  /** `expected` is for a model that is known to use the tags, and so may use them anywhere. */
  constructor(
    private readonly sink: Sink,
    expected = false,
  ) {
    this.#state = expected ? 'answer' : 'undecided';
  }

  push(delta: string): void {
    const text = this.#held + delta;
    this.#held = '';
    if (this.#state === 'undecided') {
      const opening = text.trimStart();
      if (TAGS.some((tag) => opening.startsWith(tag))) this.#state = 'answer';
      else if (!mayBecomeTag(opening)) this.#state = 'untagged';
    }
    if (this.#state === 'untagged') this.sink.text(text);
    else if (this.#state === 'undecided') this.#held = text;
    else this.#split(text);
  }

  /** With `answerDue`, reasoning that was never closed is given as the answer too, since it holds the answer. */
  end(answerDue: boolean): void {
    if (this.#state === 'undecided') this.sink.text(this.#held);
    else this.#emit(this.#held);
    if (this.#state === 'thinking' && answerDue) this.sink.text(this.#thought);
  }

  #split(text: string): void {
    let rest = text;
    for (let match = NEXT_TAG.exec(rest); match; match = NEXT_TAG.exec(rest)) {
      const [tag] = match;
      this.#emit(rest.slice(0, match.index));
      rest = rest.slice(match.index + tag.length);
      if (this.#state === 'answer') this.#thought = '';
      if (this.#inCode) this.#emit(tag);
      else this.#state = tag.startsWith('</') ? 'answer' : 'thinking';
    }
    const at = rest.lastIndexOf('<');
    this.#held = at >= 0 && mayBecomeTag(rest.slice(at)) ? rest.slice(at) : '';
    this.#emit(rest.slice(0, rest.length - this.#held.length));
  }

  #emit(piece: string): void {
    if (this.#state === 'thinking') {
      this.#thought += piece;
      this.sink.thinking(piece);
      return;
    }
    const text = this.#answered ? piece : piece.trimStart();
    this.#answered ||= text !== '';
    if (text.split('`').length % 2 === 0) this.#inCode = !this.#inCode;
    this.sink.text(text);
  }
}
