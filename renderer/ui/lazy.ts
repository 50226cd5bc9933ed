import { type ComponentType, createElement, useEffect, useState } from 'react';

/**
 * A component whose code loads when it is first shown. React's own `lazy` would hold it back for 300 ms behind a
 * Suspense fallback, though a file on this computer arrives in a few.
 */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  return function Lazy(props) {
    const [, settle] = useState(false);
    useEffect(() => {
      if (loaded) return;
      load().then(
        (component) => {
          loaded = component;
          settle(true);
        },
        (error) =>
          settle(() => {
            throw error;
          }),
      );
    }, []);
    return loaded && createElement(loaded, props);
  };
}
