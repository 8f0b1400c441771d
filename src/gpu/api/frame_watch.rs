//! Noticing, without waiting for the GPU, that a window's frames are blank.

use glam::Vec4;

use super::context::Context;
use super::readback::Readback;
use crate::gpu::draw::{Certainty, Explainer, Observer, uniform_color};
use crate::gpu::resource::{ClearOptions, TextureFormat};
use crate::gpu::state::Rect;

/// How many frames lie between two looks at the screen: while it is blank, and once it is not.
const SHORT_INTERVAL: u64 = 10;
const LONG_INTERVAL: u64 = 300;

/// How many looks in a row must find the same blank screen, so that it is no fade or loading screen.
const BLANK_LOOKS: u32 = 3;

/// What comes after a frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    /// More frames, at once.
    Animating,
    /// Perhaps nothing for a long time.
    Resting,
    /// Frames that lead up to a screenshot, which nobody sees.
    Unseen,
    /// The frame is saved to a file.
    Screenshot,
}

pub(crate) struct FrameWatch {
    gl: Context,
    transparent: bool,
    frames: u64,
    next_look: u64,
    readback: Option<Readback<u8>>,
    /// The colour of the blank screen, and how many looks in a row have found it.
    blank: Option<(Vec4, u32)>,
    /// How many frames in a row have ended with a render target set.
    frames_off_screen: u64,
}

impl FrameWatch {
    pub fn new(gl: &Context, transparent: bool) -> Self {
        gl.device().draws.observer = Some(Box::new(Explainer::new(true, transparent)));
        let gl = gl.clone();
        Self {
            gl,
            transparent,
            frames: 0,
            next_look: 0,
            readback: None,
            blank: None,
            frames_off_screen: 0,
        }
    }

    /// Call it once the frame has been shown.
    pub fn after_frame(&mut self, pace: Pace) {
        let screen = self.gl.device().screen.id();
        let is_target_set = self.gl.device().target.is_some();
        let is_preserved = self.gl.device().screen.is_preserved;
        self.frames += 1;
        self.frames_off_screen = if is_target_set { self.frames_off_screen + 1 } else { 0 };
        let long_enough = SHORT_INTERVAL * u64::from(BLANK_LOOKS);
        let has_lasted = pace == Pace::Animating && self.has_stayed_blank();
        let is_stalled = self.frames_off_screen == long_enough
            || (is_target_set && pace == Pace::Screenshot && self.frames > 1);
        let is_lasting = has_lasted || pace == Pace::Resting || self.frames >= long_enough;
        let certainty = if is_lasting { Certainty::Lasting } else { Certainty::OneFrame };
        let has_shown = self.blank.is_none() && self.next_look > self.frames + SHORT_INTERVAL;

        self.gl.with_explainer(|explainer, replay| {
            explainer.has_shown |= has_shown;
            // Looking waits for the GPU, which a resting program can afford.
            let rests = pace == Pace::Resting && !explainer.has_shown;
            let must_look = has_lasted || rests || pace == Pace::Screenshot;
            if must_look && !explainer.log.draws.is_empty() {
                explainer.has_shown |= !explainer.look_at(replay, screen, is_target_set, certainty);
            }
            if is_stalled {
                explainer.look_at_stalled_screen(replay, screen);
            }
            explainer.start_frame();
            if !is_preserved {
                explainer.log.note_clear(screen, ClearOptions::all(Vec4::ZERO));
            }
        });
    }

    /// Takes the next step in looking at the screen, and says whether it has stayed blank.
    fn has_stayed_blank(&mut self) -> bool {
        let Some(readback) = &self.readback else {
            if self.frames >= self.next_look {
                let screen = self.gl.device().screen.id();
                self.readback =
                    self.gl.start_readback(screen, Rect::of_size(self.gl.size()), 0).ok();
            }
            return false;
        };
        let Some(arrived) = readback.pixels().transpose() else {
            return false;
        };
        self.readback = None;
        let color =
            arrived.ok().and_then(|it| uniform_color(&it, TextureFormat::Rgba8, self.transparent));
        self.blank = color.map(|color| match self.blank {
            Some((before, looks)) if before == color => (color, looks + 1),
            _ => (color, 1),
        });
        let looks = self.blank.map_or(0, |(_, looks)| looks);
        let is_unsure = (1..BLANK_LOOKS).contains(&looks);
        let interval = if is_unsure { SHORT_INTERVAL } else { LONG_INTERVAL };
        self.next_look = self.frames + interval;
        // A blank screen is explained at once, and again less and less often, in case its cause changes.
        looks >= BLANK_LOOKS && (looks - BLANK_LOOKS + 1).is_power_of_two()
    }
}
