// Terrain the tutorial way: each vertex of a plane is lifted by a texture.
attribute vec3 a_Position;
attribute vec2 a_TexCoord;
uniform mat4 u_MvpMatrix;
uniform mat4 u_RotateMatrix;
uniform sampler2D u_Heights;
uniform vec2 u_MapSize; // in texels
uniform float u_Lift;
uniform vec3 u_Eye;

varying vec3 v_Position;
varying vec3 v_FromEye;
varying float v_Height;
varying vec2 v_SampleUv;

void main() {
    // The plane's corners get the centres of the corner texels, with the top row at -Z.
    v_SampleUv = (vec2(a_TexCoord.x, 1.0 - a_TexCoord.y) * (u_MapSize - 1.0) + 0.5) / u_MapSize;
    v_Height = texture2D(u_Heights, v_SampleUv).r;
    vec4 position = u_RotateMatrix * vec4(a_Position + vec3(0.0, v_Height * u_Lift, 0.0), 1.0);
    v_Position = position.xyz;
    v_FromEye = position.xyz - u_Eye;
    gl_Position = u_MvpMatrix * position;
}
