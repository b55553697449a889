/** The plain data of a shader. */

import type { Diagnostic } from "./types.js";

export type UniformType = "float" | "int" | "bool" | `${"vec" | "mat"}${2 | 3 | 4}` | "sampler2D";

export interface Uniform {
  /** In the GLSL. */
  name: string;
  type: UniformType;
  /** In Python, such as `shader.ball.radius`. */
  path: string;
  /** Of a type id: the class that each value stands for. */
  classes?: { id: number; name: string }[];
}

/** What `kindling shader --uniforms` prints. */
export interface UniformLayout {
  version: 1;
  /** The square from (-1, -1) to (1, 1) is drawn as this many cells along each side. */
  grid: number;
  uniforms: Uniform[];
}

export interface Texture {
  width: number;
  height: number;
  /** RGBA, a byte each. The first row is at v = 0. */
  texels: Uint8Array;
}

/** A scalar is one number, and a matrix goes by columns. */
export type UniformValue = number[] | Texture;

/** All that a GPU needs but the uniforms' values. It can be sent to another thread. */
export interface ShaderCode {
  /** GLSL ES 3.00. */
  fragment: string;
  vertex: string;
  layout: UniformLayout;
  warnings: Diagnostic[];
}
