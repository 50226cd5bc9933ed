import { Screen } from '../ui/screen.tsx';

export function ModelsScreen() {
  return <Screen title="Models">{null}</Screen>;
}
