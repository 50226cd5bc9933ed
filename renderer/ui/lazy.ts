import { type ComponentType, createElement, useEffect, useState } from 'react';

/**
 * A component whose code loads when it is first shown, or on `preload`. React's own `lazy` would hold it back for
 * 300 ms behind a Suspense fallback, though a file on this computer arrives in a few.
 */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined;
  const preload = async () => {
    loaded ??= await load();
  };

  function Lazy(props: Props) {
    const [state, settle] = useState<{ error?: unknown }>({});
    const missing = !loaded;
    useEffect(() => {
      if (!missing) return;
      preload().then(
        () => settle({}),
        (error) => settle({ error }),
      );
    }, [missing]);
    if (state.error) throw state.error;
    return loaded && createElement(loaded, props);
  }
  return Object.assign(Lazy, { preload });
}
