/** Holds a scripted answer back until the test opens the gate. `reached` resolves when the request has arrived. */
export function gate() {
  let arrive: () => void;
  let open: () => void;
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const before = (answer) => async () => {
    arrive();
    await opened;
    return answer;
  };
  return { reached, open, before };
}

export const occurrences = (text: string, part: string) => text.split(part).length - 1;
