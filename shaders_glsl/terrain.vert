// The vertex shader of every Terrain. A fragment shader declares the varyings that it needs.
attribute vec3 a_Position; // column, height from 0 to 65535, row
uniform mat4 u_MapToClip;
uniform mat4 u_MapToWorld;
uniform vec2 u_MapSize;    // columns and rows

varying vec3 v_Position;   // in the world
varying float v_Height;    // from 0 at the lowest sample to 1 at the highest
varying vec2 v_Uv;         // from 0 at the first column and row to 1 at the last
varying vec2 v_SampleUv;   // for a texture with one texel per sample, such as u_NormalMap

void main() {
    gl_Position = u_MapToClip * vec4(a_Position, 1.0);
    v_Position = (u_MapToWorld * vec4(a_Position, 1.0)).xyz;
    v_Height = a_Position.y / 65535.0;
    v_Uv = a_Position.xz / (u_MapSize - 1.0);
    v_SampleUv = (a_Position.xz + 0.5) / u_MapSize;
}
