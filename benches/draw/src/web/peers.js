// The plain loop in twgl. It allocates nothing during a frame, and binds nothing twice.

let twgl;
export async function load_twgl() {
  twgl = await import("/node_modules/twgl.js/dist/7.x/twgl-full.module.js");
}

export const new_context = () =>
  document.createElement("canvas").getContext("webgl2", { antialias: false });

export const release = gl => gl.getExtension("WEBGL_lose_context").loseContext();

export const renderer = gl =>
  gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);

export function new_loop(gl, floats, choices) {
  const [shaders, meshes, textures] = [[], [], []];
  const objects = Array.from({ length: floats.length / 36 }, (_, index) => ({
    mesh: choices[3 * index],
    texture: choices[3 * index + 1],
    shader: choices[3 * index + 2],
    uniforms: {
      u_mvp: floats.slice(36 * index, 36 * index + 16),
      u_rotation: floats.slice(36 * index + 16, 36 * index + 32),
      u_color: floats.slice(36 * index + 32, 36 * index + 36),
    },
  }));
  gl.clearColor(0, 0, 0, 1);

  return {
    add_shader(sources) {
      shaders.push(twgl.createProgramInfo(gl, sources));
    },

    add_mesh(vertices, indices) {
      const buffer = twgl.createBufferFromTypedArray(gl, vertices);
      const attribute = offset => ({ buffer, numComponents: 3, type: gl.FLOAT, stride: 24, offset });
      const arrays = { a_position: attribute(0), a_normal: attribute(12), indices };
      meshes.push(twgl.createVertexArrayInfo(gl, shaders[0], twgl.createBufferInfoFromArrays(gl, arrays)));
    },

    add_texture(side, src) {
      const options = { src, width: side, height: side, minMag: gl.LINEAR, auto: false };
      textures.push({ u_map: twgl.createTexture(gl, options) });
    },

    frame() {
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
      let previous = {};
      for (const object of objects) {
        const [shader, mesh] = [shaders[object.shader], meshes[object.mesh]];
        if (object.shader !== previous.shader) gl.useProgram(shader.program);
        if (object.mesh !== previous.mesh) twgl.setBuffersAndAttributes(gl, shader, mesh);
        if (textures.length > 0 && object.texture !== previous.texture) {
          twgl.setUniforms(shader, textures[object.texture]);
        }
        twgl.setUniforms(shader, object.uniforms);
        twgl.drawBufferInfo(gl, mesh);
        previous = object;
      }
    },
  };
}
