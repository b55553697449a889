/** Draws a shader with WebGL2. It needs only plain data, so `animate` may run on another thread. */

import type { ShaderCode, Texture, Uniform, UniformValue } from "./types.js";

type Setter = (value: UniformValue) => void;

/** Two triangles for each cell of a grid over the square from (-1, -1) to (1, 1). */
function corners(grid: number): Float32Array<ArrayBuffer> {
  const cell = [0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1];
  return Float32Array.from({ length: grid * grid * cell.length }, (_, index) => {
    const place = Math.floor(index / cell.length);
    const start = index % 2 === 0 ? place % grid : Math.floor(place / grid);
    return (2 * (start + (cell[index % cell.length] ?? 0))) / grid - 1;
  });
}

export class ShaderRenderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: WebGLProgram;
  readonly #vertices: WebGLVertexArrayObject;
  readonly #buffer: WebGLBuffer;
  readonly #count: number;
  readonly #textures: WebGLTexture[] = [];
  readonly #setters: Setter[];

  /** Throws with the driver's own words if it refuses the shader. */
  constructor(gl: WebGL2RenderingContext, code: Omit<ShaderCode, "warnings">) {
    this.#gl = gl;
    this.#program = gl.createProgram();
    const logs = [
      this.#attach(gl.VERTEX_SHADER, code.vertex),
      this.#attach(gl.FRAGMENT_SHADER, code.fragment),
    ];
    gl.linkProgram(this.#program);
    if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS)) {
      const log = [...logs, gl.getProgramInfoLog(this.#program)].join("").trim();
      gl.deleteProgram(this.#program);
      throw new Error(`WebGL refuses the shader: ${log || "its context is lost"}`);
    }

    const points = corners(code.layout.grid);
    this.#count = points.length / 2;
    this.#vertices = gl.createVertexArray();
    this.#buffer = gl.createBuffer();
    gl.bindVertexArray(this.#vertices);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, points, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    this.#setters = code.layout.uniforms.map((uniform) => this.#setterOf(uniform));
  }

  /** Clears the context's whole drawing buffer, and draws one frame of what `animate` gave. */
  draw(values: UniformValue[]): void {
    const gl = this.#gl;
    if (values.length !== this.#setters.length) {
      throw new TypeError(`the shader has ${this.#setters.length} uniforms, not ${values.length}`);
    }
    // biome-ignore lint/correctness/useHookAtTopLevel: this is WebGL, not React
    gl.useProgram(this.#program);
    for (const [index, value] of values.entries()) this.#setters[index]?.(value);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.enable(gl.DEPTH_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.bindVertexArray(this.#vertices);
    gl.drawArrays(gl.TRIANGLES, 0, this.#count);
  }

  /** Frees the renderer's WebGL objects. */
  dispose(): void {
    const gl = this.#gl;
    gl.deleteProgram(this.#program);
    gl.deleteVertexArray(this.#vertices);
    gl.deleteBuffer(this.#buffer);
    for (const texture of this.#textures) gl.deleteTexture(texture);
  }

  /** Compiles and attaches one stage. Returns the GLSL compiler's log. */
  #attach(stage: GLenum, source: string): string {
    const gl = this.#gl;
    const shader = gl.createShader(stage);
    if (!shader) return "";
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(this.#program, shader);
    const log = gl.getShaderInfoLog(shader);
    gl.deleteShader(shader);
    return log ?? "";
  }

  #setterOf({ name, type }: Uniform): Setter {
    const gl = this.#gl;
    const location = gl.getUniformLocation(this.#program, name);
    if (!location) return () => {};
    if (type === "sampler2D") return this.#textureSetter(location);
    const setters: Record<typeof type, (numbers: number[]) => void> = {
      float: (numbers) => gl.uniform1fv(location, numbers),
      int: (numbers) => gl.uniform1iv(location, numbers),
      bool: (numbers) => gl.uniform1iv(location, numbers),
      vec2: (numbers) => gl.uniform2fv(location, numbers),
      vec3: (numbers) => gl.uniform3fv(location, numbers),
      vec4: (numbers) => gl.uniform4fv(location, numbers),
      mat2: (numbers) => gl.uniformMatrix2fv(location, false, numbers),
      mat3: (numbers) => gl.uniformMatrix3fv(location, false, numbers),
      mat4: (numbers) => gl.uniformMatrix4fv(location, false, numbers),
    };
    return setters[type] as Setter;
  }

  #textureSetter(location: WebGLUniformLocation): Setter {
    const gl = this.#gl;
    const texture = gl.createTexture();
    const unit = this.#textures.push(texture) - 1;
    return (value) => {
      const { width, height, texels } = value as Texture;
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      // WebGL's defaults already give repeating and linear magnification.
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl.RGBA8,
        width,
        height,
        0,
        gl.RGBA,
        gl.UNSIGNED_BYTE,
        texels,
      );
      gl.uniform1i(location, unit);
    };
  }
}
