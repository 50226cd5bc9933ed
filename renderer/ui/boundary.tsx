import { Component, type ReactNode } from 'react';
import { messageOf } from '../../main/contract/refusal.ts';
import { Failed } from './feedback.tsx';

/** Keeps a fault in one part of the window from blanking the rest. */
export class Boundary extends Component<{ children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error: messageOf(error) });

  override render() {
    const { error } = this.state;
    if (error === undefined) return this.props.children;
    return <Failed error={`This could not be shown: ${error}`} retry={() => this.setState({ error: undefined })} />;
  }
}
