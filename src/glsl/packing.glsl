// The packing functions of GLSL ES 3.00, which desktop GLSL gained only in 4.20.
// They have the prefix of a shader's own names, so that errors show their usual names.
uint m3dJoin(uvec2 v) { return (v.x & 0xFFFFu) | v.y << 16; }
uvec2 m3dSplit(uint p) { return uvec2(p & 0xFFFFu, p >> 16); }

uint m3dupackUnorm2x16(vec2 v) { return m3dJoin(uvec2(roundEven(clamp(v, 0., 1.) * 65535.))); }
vec2 m3duunpackUnorm2x16(uint p) { return vec2(m3dSplit(p)) / 65535.; }

uint m3dupackSnorm2x16(vec2 v) { return m3dJoin(uvec2(ivec2(roundEven(clamp(v, -1., 1.) * 32767.)))); }
vec2 m3duunpackSnorm2x16(uint p) { return max(vec2(ivec2(m3dSplit(p) << 16) >> 16) / 32767., -1.); }

uint m3dToHalf(float f) {
    uint b = floatBitsToUint(f), m = b & 0x7FFFFFFFu;
    // NaN, then subnormal, then normal: rounded to even, and infinite if too large.
    return (b >> 16 & 0x8000u) | (m > 0x7F800000u ? 0x7E00u
        : m < 0x38800000u ? uint(roundEven(abs(f) * 16777216.))
        : min((m - 0x38000000u + 0xFFFu + (m >> 13 & 1u)) >> 13, 0x7C00u));
}
float m3dFromHalf(uint h) {
    uint m = h & 0x7FFFu;
    return uintBitsToFloat((h & 0x8000u) << 16 | (m < 0x400u ? floatBitsToUint(float(m) / 16777216.)
        : (m << 13) + (m < 0x7C00u ? 0x38000000u : 0x70000000u)));
}
uint m3dupackHalf2x16(vec2 v) { return m3dJoin(uvec2(m3dToHalf(v.x), m3dToHalf(v.y))); }
vec2 m3duunpackHalf2x16(uint p) { return vec2(m3dFromHalf(p), m3dFromHalf(p >> 16)); }
