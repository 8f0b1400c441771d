//! What every implementation of the draw loop offers.

use mini3d::Result;

use crate::timing::Timed;

/// An implementation of the draw loop. Its work is one frame.
pub trait Contender: Timed {
    fn name(&self) -> &'static str;

    /// The last frame as RGBA, bottom row first.
    fn picture(&mut self) -> Result<Vec<u8>>;
}
