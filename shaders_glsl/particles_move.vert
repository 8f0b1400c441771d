#version 300 es
in vec3 a_Position;
uniform float u_Step;
out vec3 v_Position;
out float v_Speed;

// The equations of the Aizawa attractor, with y up.
vec3 velocityAt(vec3 at) {
    float x = at.x, y = at.y, z = at.z;
    float rise = 0.6 + 0.95 * y - y * y * y / 3.0 - (x * x + z * z) * (1.0 + 0.25 * y);
    return vec3((y - 0.7) * x - 3.5 * z, rise + 0.1 * y * x * x * x, 3.5 * x + (y - 0.7) * z);
}

void main() {
    // The midpoint method: the velocity half a step ahead follows a curve far more closely.
    vec3 midpoint = a_Position + velocityAt(a_Position) * u_Step * 0.5;
    vec3 velocity = velocityAt(midpoint);
    v_Position = a_Position + velocity * u_Step;
    v_Speed = length(velocity);
}
