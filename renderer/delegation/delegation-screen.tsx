import { Screen } from '../ui/screen.tsx';

export function DelegationScreen() {
  return <Screen title="Delegation">{null}</Screen>;
}
