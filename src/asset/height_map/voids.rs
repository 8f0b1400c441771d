//! Filling in the samples for which a survey has no data, by push-pull interpolation.

/// Fills each NaN from a copy of half the size, which is filled in the same way first.
/// At least one sample must be a number.
pub(super) fn fill(samples: &mut [f32], columns: usize, (lowest, highest): (f32, f32)) {
    if !samples.iter().any(|height| height.is_nan()) {
        return;
    }
    let half_columns = columns.div_ceil(2);
    let mut half = downsample(samples, columns);
    fill(&mut half, half_columns, (lowest, highest));

    let half_rows = half.len() / half_columns;
    for (index, height) in samples.iter_mut().enumerate().filter(|(_, height)| height.is_nan()) {
        let mut blend = 0.0;
        for (row, row_weight) in bilinear_weights(index / columns, half_rows) {
            for (column, column_weight) in bilinear_weights(index % columns, half_columns) {
                blend += half[row * half_columns + column] * column_weight * row_weight;
            }
        }
        *height = blend.clamp(lowest, highest);
    }
}

/// Averages the known samples of each 2 × 2 square. A square with none stays NaN.
fn downsample(samples: &[f32], columns: usize) -> Vec<f32> {
    let mut half = Vec::with_capacity(samples.len() / 4 + columns);
    for rows in samples.chunks(columns * 2) {
        // If the number of rows is odd, the last one is paired with itself.
        let upper = &rows[..columns];
        let lower = &rows[rows.len() - columns..];
        for (upper, lower) in upper.chunks(2).zip(lower.chunks(2)) {
            let mut sum = 0.0;
            let mut count = 0.0;
            for &height in upper.iter().chain(lower).filter(|height| !height.is_nan()) {
                sum += f64::from(height);
                count += 1.0;
            }
            half.push((sum / count) as f32);
        }
    }
    half
}

/// Along one axis, the two coarse samples that a fine one lies between, with their weights.
fn bilinear_weights(fine: usize, coarse_count: usize) -> [(usize, f32); 2] {
    let nearest = fine / 2;
    let other = if fine % 2 == 1 { nearest + 1 } else { nearest.saturating_sub(1) };
    [(nearest, 0.75), (other.min(coarse_count - 1), 0.25)]
}
