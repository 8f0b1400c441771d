//! Filling in the samples for which a survey has no data, by push-pull interpolation.

/// Fills each NaN from a copy of half the size, which is filled in the same way first.
/// At least one sample must be a number.
pub(super) fn fill(samples: &mut [f32], columns: usize, (lowest, highest): (f32, f32)) {
    if !samples.iter().any(|height| height.is_nan()) {
        return;
    }
    let half_columns = columns.div_ceil(2);
    let mut half: Vec<f32> = Vec::with_capacity(samples.len() / 4 + columns);
    for rows in samples.chunks(columns * 2) {
        let (upper, lower) = (&rows[..columns], &rows[rows.len() - columns..]);
        half.extend(upper.chunks(2).zip(lower.chunks(2)).map(|(upper, lower)| {
            let known = upper.iter().chain(lower).filter(|height| !height.is_nan());
            let (sum, count) =
                known.fold((0.0, 0.0), |(sum, n), &it| (sum + f64::from(it), n + 1.0));
            (sum / count) as f32
        }));
    }
    fill(&mut half, half_columns, (lowest, highest));

    // The two coarse samples that a fine one lies between, with their weights.
    let between = |fine: usize, count: usize| {
        let other = if fine % 2 == 1 { fine / 2 + 1 } else { (fine / 2).saturating_sub(1) };
        [(fine / 2, 0.75), (other.min(count - 1), 0.25)]
    };
    for (index, height) in samples.iter_mut().enumerate().filter(|it| it.1.is_nan()) {
        let across = between(index % columns, half_columns);
        let down = between(index / columns, half.len() / half_columns);
        let blend = down.map(|(z, v)| across.map(|(x, u)| half[z * half_columns + x] * u * v));
        *height = blend.as_flattened().iter().sum::<f32>().clamp(lowest, highest);
    }
}
