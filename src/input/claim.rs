//! The input that a user interface keeps for itself.

use glam::Vec2;

/// The input that a user interface reserves, so that it does not also move the camera. Pass it to
/// `Window::claim`.
///
/// What it claims is left out of [`Input`](crate::Input), except for
/// [`all_events`](crate::Input::all_events).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// The parts of the window that the interface covers. It gets the wheel there, and every press
    /// that starts there until its release. A drag that starts elsewhere stays with the scene.
    pub areas: Vec<Area>,
    /// Whether the interface gets the keys, as it should while a text field has the focus.
    pub keys: bool,
}

/// A rectangle in logical pixels, with Y down from the top left corner of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Area {
    /// Whether `position` lies inside or on the edge.
    pub fn contains(self, position: Vec2) -> bool {
        self.min.cmple(position).all() && position.cmple(self.max).all()
    }
}

impl Claim {
    /// Whether one of the areas contains `position`.
    pub fn covers(&self, position: Vec2) -> bool {
        self.areas.iter().any(|area| area.contains(position))
    }
}
