import type { z } from 'zod';

export interface Command<Input extends z.ZodType = z.ZodType, Result = unknown> {
  readonly input: Input;
  /** Never set: it only carries the result's type. */
  readonly result?: Result;
}

/** Declares a command: `takes(schema).returns<Result>()`. */
export const takes = <Input extends z.ZodType>(input: Input) => ({
  returns: <Result = void>(): Command<Input, Result> => ({ input }),
});

export type ResultOf<C> = C extends Command<z.ZodType, infer Result> ? Result : never;

export type Handlers<Table extends Record<string, Command>> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
  ) => ResultOf<Table[Name]> | Promise<ResultOf<Table[Name]>>;
};
