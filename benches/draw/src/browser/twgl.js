// The draw loop in twgl. It allocates nothing during a frame, and binds nothing twice.

let twgl;
export async function load_twgl() {
  twgl = await import("/node_modules/twgl.js/dist/7.x/twgl-full.module.js");
}

// The arrays hold the structs `Uniforms` and `Resources` of scene.rs, one of each for an object.
function readObjects(allUniforms, allResources) {
  const FLOATS_PER_OBJECT = 16 + 16 + 4;
  const RESOURCES_PER_OBJECT = 3;
  return Array.from({ length: allUniforms.length / FLOATS_PER_OBJECT }, (_, index) => {
    const floats = allUniforms.subarray(index * FLOATS_PER_OBJECT);
    const [mesh, texture, shader] = allResources.subarray(index * RESOURCES_PER_OBJECT);
    const uniforms = {
      u_mvp: floats.slice(0, 16),
      u_rotation: floats.slice(16, 32),
      u_color: floats.slice(32, 36),
    };
    return { mesh, texture, shader, uniforms };
  });
}

export function new_loop(gl, uniforms, resources) {
  const objects = readObjects(uniforms, resources);
  const shaders = [];
  const meshes = [];
  const textures = [];
  gl.clearColor(0, 0, 0, 1);

  return {
    add_shader(sources) {
      shaders.push(twgl.createProgramInfo(gl, sources));
    },

    add_mesh(vertices, indices) {
      const buffer = twgl.createBufferFromTypedArray(gl, vertices);
      const attribute = offset => ({ buffer, numComponents: 3, type: gl.FLOAT, stride: 24, offset });
      const arrays = { a_position: attribute(0), a_normal: attribute(12), indices };
      const buffers = twgl.createBufferInfoFromArrays(gl, arrays);
      meshes.push(twgl.createVertexArrayInfo(gl, shaders[0], buffers));
    },

    add_texture(side, src) {
      const options = { src, width: side, height: side, minMag: gl.LINEAR, auto: false };
      textures.push({ u_map: twgl.createTexture(gl, options) });
    },

    frame() {
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
      let previous = {};
      for (const object of objects) {
        const shader = shaders[object.shader];
        const mesh = meshes[object.mesh];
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
