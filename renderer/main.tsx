import { CSPProvider } from '@base-ui/react/csp-provider';
import { createRoot } from 'react-dom/client';
import { followProxy } from './proxy.ts';
import { followRooms } from './rooms.ts';
import { App, preloadScreens } from './shell/app.tsx';

followRooms();
followProxy();
void preloadScreens();
createRoot(document.getElementById('root') as HTMLElement).render(
  <CSPProvider disableStyleElements>
    <App />
  </CSPProvider>,
);
