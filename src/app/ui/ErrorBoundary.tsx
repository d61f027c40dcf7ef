import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/input-error.ts';
import { Button } from './Button.tsx';
import { EmptyState } from './EmptyState.tsx';

interface ErrorBoundaryProps {
  /** What it guards, such as `The timeline`. */
  name: string;
  /** A new value tries the children again. */
  resetKey?: unknown;
  children: ReactNode;
}

interface ErrorBoundaryState {
  message?: string;
  resetKey?: unknown;
}

/** Keeps one pane's crash from taking the rest of the page with it. */
export class ErrorBoundary extends Component<ErrorBoundaryProps, ErrorBoundaryState> {
  override state: ErrorBoundaryState = {};

  static getDerivedStateFromError(error: unknown): ErrorBoundaryState {
    return { message: messageOf(error) };
  }

  static getDerivedStateFromProps(
    { resetKey }: ErrorBoundaryProps,
    state: ErrorBoundaryState,
  ): ErrorBoundaryState | null {
    return resetKey === state.resetKey ? null : { message: undefined, resetKey };
  }

  override render(): ReactNode {
    const { message } = this.state;
    if (message === undefined) return this.props.children;
    return (
      <EmptyState
        icon={Bug}
        title={`${this.props.name} could not be drawn`}
        actions={<Button onClick={() => this.setState({ message: undefined })}>Try again</Button>}
      >
        <span role="alert">{message}</span>
      </EmptyState>
    );
  }
}
