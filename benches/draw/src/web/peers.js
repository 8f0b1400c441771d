// The plain loop in JavaScript, by hand and in twgl. Neither allocates during a frame.

let twgl;
export async function load_twgl() {
  twgl = await import("/node_modules/twgl.js/dist/7.x/twgl-full.module.js");
}

export const new_context = () =>
  document.createElement("canvas").getContext("webgl2", { antialias: false });

export const release = gl => gl.getExtension("WEBGL_lose_context").loseContext();

export const renderer = gl =>
  gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);

export function new_loop(gl, withTwgl, sources, vertices, indices, floats) {
  const info = twgl.createProgramInfo(gl, sources);
  const buffer = twgl.createBufferFromTypedArray(gl, vertices);
  const attribute = offset => ({ buffer, numComponents: 3, type: gl.FLOAT, stride: 24, offset });
  const mesh = twgl.createBufferInfoFromArrays(gl, {
    a_position: attribute(0),
    a_normal: attribute(12),
    indices,
  });
  const objects = Array.from({ length: floats.length / 36 }, (_, index) => ({
    u_mvp: floats.slice(36 * index, 36 * index + 16),
    u_rotation: floats.slice(36 * index + 16, 36 * index + 32),
    u_color: floats.slice(36 * index + 32, 36 * index + 36),
  }));
  const [mvp, rotation, color] =
    Object.keys(objects[0]).map(name => gl.getUniformLocation(info.program, name));

  gl.useProgram(info.program);
  twgl.setBuffersAndAttributes(gl, info, mesh);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);
  gl.clearColor(0, 0, 0, 1);

  function drawByHand(object) {
    gl.uniformMatrix4fv(mvp, false, object.u_mvp);
    gl.uniformMatrix4fv(rotation, false, object.u_rotation);
    gl.uniform4fv(color, object.u_color);
    gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0);
  }

  function drawWithTwgl(object) {
    twgl.setUniforms(info, object);
    twgl.drawBufferInfo(gl, mesh);
  }

  return {
    frame() {
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
      objects.forEach(withTwgl ? drawWithTwgl : drawByHand);
    },
  };
}
