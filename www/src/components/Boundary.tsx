import { Component, type ReactNode } from "react";
import { Empty } from "./parts";

interface Props {
  /** The view is tried again when this changes. */
  retryOn: unknown;
  children: ReactNode;
}

/** A view that fails, as on a strange log, must not take the editors with it. */
export class Boundary extends Component<Props, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error: String(error) };
  }

  override componentDidUpdate({ retryOn }: Props): void {
    if (this.state.error && retryOn !== this.props.retryOn) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Empty title="This view can't be shown">{error}</Empty> : this.props.children;
  }
}
