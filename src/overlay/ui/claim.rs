//! Works out which input egui will use, so that it can be kept from the camera.

use egui::{AreaState, Order, Rect};
use glam::Vec2;

use crate::{Area, Claim};

/// The parts of the root `Ui` that panels and widgets have taken: a strip along each side.
pub(super) fn used_parts(root: &egui::Ui) -> [Rect; 4] {
    let (used, free) = (root.min_rect(), root.available_rect_before_wrap());
    let strips = [
        Rect::everything_left_of(free.left()),
        Rect::everything_right_of(free.right()),
        Rect::everything_above(free.top()),
        Rect::everything_below(free.bottom()),
    ];
    strips.map(|strip| strip.intersect(used))
}

/// The input that egui will use after a pass in which the root `Ui` used `root_parts`.
pub(super) fn claim(context: &egui::Context, root_parts: [Rect; 4], has_popup: bool) -> Claim {
    let mut rects = root_parts.to_vec();
    let layers = context.memory(|memory| memory.areas().visible_layer_ids());
    for layer in layers {
        if layer.order != Order::Background
            && let Some(state) = AreaState::load(context, layer.id)
            && state.interactable
        {
            let transform = context.layer_transform_to_global(layer).unwrap_or_default();
            rects.push(transform * state.rect());
        }
    }
    // The edges by which windows and panels are resized reach outside them.
    rects.extend(context.interactive_rects_last_pass());

    let has_modal = context.memory(|memory| memory.top_modal_layer().is_some());
    // A click beside a menu or a dialog is meant for egui, and must not reach the scene.
    if has_modal || has_popup {
        rects = vec![Rect::EVERYTHING];
    }
    let zoom = context.zoom_factor();
    Claim {
        areas: rects
            .into_iter()
            .filter(Rect::is_positive)
            .map(|rect| to_area(rect, zoom))
            .collect(),
        keys: has_modal || has_popup || context.egui_wants_keyboard_input(),
    }
}

/// From egui's points to logical pixels.
pub(crate) fn to_area(rect: Rect, zoom: f32) -> Area {
    let corner = |point: egui::Pos2| Vec2::new(point.x, point.y) * zoom;
    Area { min: corner(rect.min), max: corner(rect.max) }
}
