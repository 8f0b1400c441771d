precision highp float;

uniform sampler2D u_texture;

varying vec2 v_texcoord;
varying vec4 v_color;

void main() {
    // egui multiplies and blends in gamma space, with premultiplied alpha.
    gl_FragColor = v_color * texture2D(u_texture, v_texcoord);
}
