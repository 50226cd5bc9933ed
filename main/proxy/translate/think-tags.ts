const TAGS = ['<think>', '<thinking>', '</think>', '</thinking>'];
const NEXT_TAG = /<\/?think(?:ing)?>/;

interface Sink {
  text(delta: string): void;
  thinking(delta: string): void;
}

/**
 * Splits reasoning in `<think>` tags from the answer, however the stream is cut. Tags count only in an answer that
 * opens with one, and never inside code, so a model can still write about them.
 */
export class ThinkTags {
  #state: 'start' | 'thinking' | 'answer' | 'plain';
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
    this.#state = expected ? 'answer' : 'start';
  }

  push(delta: string): void {
    if (this.#state === 'plain') return this.sink.text(delta);
    let rest = this.#held + delta;
    if (this.#state === 'start') {
      const opening = rest.trimStart();
      if (TAGS.some((tag) => opening.startsWith(tag))) this.#state = 'answer';
      else if (TAGS.some((tag) => tag.startsWith(opening))) return void (this.#held = rest);
      else {
        this.#state = 'plain';
        this.#held = '';
        return this.sink.text(rest);
      }
    }
    for (let match = NEXT_TAG.exec(rest); match; match = NEXT_TAG.exec(rest)) {
      this.#emit(rest.slice(0, match.index));
      this.#meet(match[0]);
      rest = rest.slice(match.index + match[0].length);
    }
    const at = rest.lastIndexOf('<');
    this.#held = at >= 0 && TAGS.some((tag) => tag.startsWith(rest.slice(at))) ? rest.slice(at) : '';
    this.#emit(rest.slice(0, rest.length - this.#held.length));
  }

  /** With `answerDue`, reasoning that was never closed is given as the answer too, since it holds the answer. */
  end(answerDue: boolean): void {
    if (this.#state === 'start') this.sink.text(this.#held);
    else this.#emit(this.#held);
    if (this.#state === 'thinking' && answerDue) this.sink.text(this.#thought);
  }

  #meet(tag: string): void {
    if (this.#inCode) return this.#emit(tag);
    if (this.#state !== 'thinking') this.#thought = '';
    this.#state = tag.startsWith('</') ? 'answer' : 'thinking';
  }

  #emit(piece: string): void {
    if (this.#state === 'thinking') {
      this.#thought += piece;
      return this.sink.thinking(piece);
    }
    const text = this.#answered ? piece : piece.trimStart();
    if (text === '') return;
    this.#answered = true;
    if (text.split('`').length % 2 === 0) this.#inCode = !this.#inCode;
    this.sink.text(text);
  }
}
