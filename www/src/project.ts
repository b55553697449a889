import type { RunOptions } from "kindling-jit";
import interpreter from "../../examples/bf.py?raw";
import program from "../../examples/factorial.bf?raw";

export interface SourceFile {
  name: string;
  text: string;
}

/** An interpreter, and the guest program that it is given as its argument. */
export interface Project {
  interpreter: SourceFile;
  program: SourceFile;
  jit: boolean;
}

export const EXAMPLE: Project = {
  interpreter: { name: "bf.py", text: interpreter },
  program: { name: "factorial.bf", text: program },
  jit: true,
};

export function runOptions({ interpreter, program, jit }: Project): RunOptions {
  return {
    files: { [interpreter.name]: interpreter.text, [program.name]: program.text },
    main: interpreter.name,
    args: [program.name],
    jit,
    maxMemory: "1G",
  };
}
