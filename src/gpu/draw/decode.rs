//! Reading a vertex attribute on the CPU, to the same bits that a shader gets from the GPU.

use bytemuck::pod_read_unaligned as read;

use crate::geometry::AttribType;
use crate::gpu::backend::Quirks;

/// The bits that a shader reads for the component at the start of `bytes`: those of a float,
/// or with `integer` those of an `int` or a `uint`.
pub fn decode_component(bytes: &[u8], ty: AttribType, integer: bool, quirks: &Quirks) -> u32 {
    let bytes = &bytes[..ty.bytes()];
    let number: i64 = match ty.stored() {
        AttribType::F32 => return read(bytes),
        _ if ty == AttribType::F16 => return half_to_f32(read(bytes)).to_bits(),
        AttribType::I8 => read::<i8>(bytes).into(),
        AttribType::U8 => read::<u8>(bytes).into(),
        AttribType::I16 => read::<i16>(bytes).into(),
        AttribType::U16 => read::<u16>(bytes).into(),
        AttribType::I32 => read::<i32>(bytes).into(),
        _ => read::<u32>(bytes).into(),
    };
    let largest = match ty {
        AttribType::I8Norm => 127.0,
        AttribType::U8Norm => 255.0,
        AttribType::I16Norm => 32_767.0,
        AttribType::U16Norm => 65_535.0,
        _ if integer => return number as u32,
        _ => return (number as f32).to_bits(),
    };
    let number = number as f32;
    let value =
        if quirks.normalizes_by_reciprocal { number * (1.0 / largest) } else { number / largest };
    value.max(-1.0).to_bits()
}

fn half_to_f32(half: u16) -> f32 {
    let sign = u32::from(half >> 15) << 31;
    let rest = u32::from(half & 0x7fff) << 13;
    let magnitude = match half & 0x7c00 {
        // Infinity or NaN.
        0x7c00 => rest | 0x7f80_0000,
        // 2¹¹² makes up the difference of the exponents' biases, for subnormal numbers too.
        _ => (f32::from_bits(rest) * f32::from_bits((127 + 112) << 23)).to_bits(),
    };
    f32::from_bits(sign | magnitude)
}
