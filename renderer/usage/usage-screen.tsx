import { Screen } from '../ui/screen.tsx';

export function UsageScreen() {
  return <Screen title="Usage">{null}</Screen>;
}
