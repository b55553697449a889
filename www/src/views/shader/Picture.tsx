import { useEffect, useRef, useState } from "react";
import { Icon } from "../../components/Icon";
import { Empty } from "../../components/parts";
import type { LiveShader } from "../../runner/shader";
import { Store, useStore } from "../../store";
import { Player, type Trouble } from "./player";

const TROUBLES: Record<Trouble["kind"], [title: string, advice: string]> = {
  unsupported: ["This browser has no WebGL2", "The GLSL and the uniforms are live all the same."],
  lost: [
    "The GPU has dropped the picture",
    "A fragment that takes too long can cause that. Run to try again.",
  ],
  refused: ["The GPU can't run this shader", ""],
};

/** Pausing holds for later runs too, so that an edit can be judged on a still picture. */
const paused = new Store(matchMedia("(prefers-reduced-motion: reduce)").matches);

interface Props {
  live: LiveShader;
  isRunning: boolean;
  time: number;
  onFrame(frame: LiveShader["frame"]): void;
}

export function Picture({ live, isRunning, time, onFrame }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [player, setPlayer] = useState<Player>();
  const [trouble, onTrouble] = useState<Trouble>();
  const [isStalled, onStall] = useState(false);
  const isPaused = useStore(paused);

  useEffect(() => {
    if (!canvas.current) return;
    const made = new Player(canvas.current, live, { onFrame, onTrouble, onStall });
    setPlayer(made);
    return () => made.close();
  }, [live, onFrame]);
  useEffect(() => player?.setPlaying(isRunning && !isPaused), [player, isRunning, isPaused]);

  const [title, advice] = trouble ? TROUBLES[trouble.kind] : [];
  return (
    <div className="column picture">
      <header>
        <h4>Picture</h4>
        <span className="muted" role="timer">
          {isStalled && isRunning ? "Waiting for animate. Stop ends it." : `${time.toFixed(1)} s`}
        </span>
        <button
          type="button"
          className="quiet"
          disabled={!isRunning}
          onClick={() => paused.set(!isPaused)}
        >
          <Icon name={isPaused ? "run" : "pause"} />
          {isPaused ? "Play" : "Pause"}
        </button>
      </header>
      <div className="frame">
        <canvas ref={canvas} role="img" aria-label="The shader's picture" hidden={Boolean(title)} />
        {title && <Empty title={title}>{trouble?.detail ?? advice}</Empty>}
      </div>
    </div>
  );
}
