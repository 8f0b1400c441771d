//! Lines, points, text and controls, built on the public API alone.
