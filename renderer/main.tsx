import { CSPProvider } from '@base-ui/react/csp-provider';
import { createRoot } from 'react-dom/client';
import { followRooms } from './rooms.ts';
import { App, preloadScreens } from './shell/app.tsx';

followRooms();
void preloadScreens();
createRoot(document.getElementById('root') as HTMLElement).render(
  <CSPProvider disableStyleElements>
    <App />
  </CSPProvider>,
);
