export const new_context = () =>
  document.createElement("canvas").getContext("webgl2", { antialias: false });

export const release = gl => gl.getExtension("WEBGL_lose_context").loseContext();

export const renderer = gl =>
  gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
