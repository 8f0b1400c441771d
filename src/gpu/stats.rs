//! What a frame cost.

use std::fmt;

/// Why a draw call was not merged with the next one.
///
/// Merged draws use a *variant* of their shader, which the library writes and compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MergeBreak {
    /// The next draw had another shader.
    Shader,
    /// The next draw had another primitive, or another mesh where one of the two is not small.
    Mesh,
    /// A uniform block or a constant attribute changed, or the call had no room for another texture.
    Binding,
    /// A uniform changed that has to be the same throughout a merged call.
    Uniform,
    /// The render state, the viewport or the target changed.
    State,
    /// A clear, a read-back, a large upload, raw access or the end of the frame came next.
    Sync,
    /// The queue was full.
    Full,
    /// The draw was already instanced, or captured its vertices.
    Special,
    /// The draws in a row were too few, or their mesh too large, for merging to pay.
    NoGain,
    /// Merging would not yet have saved the time that it takes to compile the shader's variant or
    /// to store the mesh.
    Pending,
    /// The driver refused the shader's variant.
    NoVariant,
    /// Merging is switched off.
    Off,
}

impl MergeBreak {
    const ALL: [Self; 12] = [
        Self::Shader,
        Self::Mesh,
        Self::Binding,
        Self::Uniform,
        Self::State,
        Self::Sync,
        Self::Full,
        Self::Special,
        Self::NoGain,
        Self::Pending,
        Self::NoVariant,
        Self::Off,
    ];
}

/// Counts of the work in one frame. `Display` gives them in a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// How many draws the program asked for.
    pub draws_requested: u64,
    /// How many draw calls reached GL.
    pub draws_issued: u64,
    /// How many vertices were drawn, counting each index and each instance.
    pub vertices: u64,
    /// How many GL programs were linked, variants for merged draws included.
    pub programs_linked: u64,
    /// How many bytes were sent to buffers and textures.
    pub bytes_uploaded: u64,
    breaks: [u64; MergeBreak::ALL.len()],
}

impl FrameStats {
    /// Why draws did not merge further, with how often. The counts add up to `draws_issued`.
    pub fn breaks(&self) -> impl Iterator<Item = (MergeBreak, u64)> + use<> {
        MergeBreak::ALL.into_iter().zip(self.breaks).filter(|&(_, count)| count > 0)
    }

    #[inline]
    pub(super) fn issue(&mut self, calls: usize, why: MergeBreak) {
        self.draws_issued += calls as u64;
        self.breaks[why as usize] += calls as u64;
    }
}

impl fmt::Display for FrameStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} draws in {} calls", self.draws_requested, self.draws_issued)?;
        self.breaks().try_for_each(|(why, count)| write!(f, ", {why:?} × {count}"))
    }
}
