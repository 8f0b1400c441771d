//! Converting between sRGB values, which screens and images hold, and linear light.

/// The amount of light that an sRGB value from 0 to 1 stands for.
pub(crate) fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// The sRGB value that stands for an amount of light.
pub(crate) fn linear_to_srgb(amount: f32) -> f32 {
    if amount <= 0.003_130_8 { amount * 12.92 } else { 1.055 * amount.powf(1.0 / 2.4) - 0.055 }
}
