//! Finding where one draw's pixels are lost, by following them down the pipeline.

use std::ops::RangeInclusive;

use glam::Vec4;

use super::explanation::{Explanation, explanation};
use super::log::LoggedDraw;
use super::picture::{color_format, look_alike};
use super::probe::{Backdrop, Positions, Probe, Scratch};
use super::uniforms::{float_uniforms, name_not_finite, name_shader, name_zero_matrix};
use crate::error::Result;
use crate::glsl::Stage;
use crate::gpu::draw::observer::Replay;
use crate::gpu::resource::ProgramEntry;
use crate::gpu::state::{Rect, RenderState};

/// What is known about a draw beside its command.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// Whether the picture's alpha is seen, as in a saved file or a transparent window.
    pub alpha_shows: bool,
    /// Whether the target's depth was cleared in this frame.
    pub depth_cleared: bool,
}

pub enum Diagnosis {
    /// Nothing keeps it from showing, or it cannot be measured.
    Shows,
    /// It would change no pixel of the picture.
    Lost(Explanation),
    /// Its colour is the background's while a float uniform is 0, as in the first frame of a fade.
    Fading(Explanation),
    /// It would show but for the depth or stencil test.
    Hidden(Explanation),
}

pub fn diagnose(
    replay: &mut Replay,
    draw: &LoggedDraw,
    circumstances: Circumstances,
) -> Result<Diagnosis> {
    let shader = name_shader(&replay.resources.programs[draw.command().program]);
    let mut examination = Examination { probe: Probe::new(replay, draw), draw, circumstances };
    Ok(match examination.run()? {
        Diagnosis::Shows => Diagnosis::Shows,
        Diagnosis::Lost(why) => Diagnosis::Lost(why.and(&shader)),
        Diagnosis::Fading(why) => Diagnosis::Fading(why.and(&shader)),
        Diagnosis::Hidden(why) => Diagnosis::Hidden(why.and(&shader)),
    })
}

struct Examination<'a, 'b, 'gl> {
    probe: Probe<'a, 'b, 'gl>,
    draw: &'a LoggedDraw,
    circumstances: Circumstances,
}

/// Spells a range as "from 1.5 to 2.0".
fn span(range: RangeInclusive<f32>) -> String {
    let (low, high) = range.into_inner();
    let digits = if low.abs().max(high.abs()) < 2.0 { 3 } else { 1 };
    format!("from {low:.digits$} to {high:.digits$}")
}

impl Examination<'_, '_, '_> {
    fn program(&self) -> &ProgramEntry {
        &self.probe.replay.resources.programs[self.draw.command().program]
    }

    fn run(&mut self) -> Result<Diagnosis> {
        if let Some(why) = self.before_vertices() {
            return Ok(Diagnosis::Lost(why));
        }
        let positions = self.probe.positions()?;
        if let Some(why) = positions.as_ref().and_then(|positions| self.clipped(positions)) {
            return Ok(Diagnosis::Lost(why));
        }
        let draw = self.draw;
        let target = &self.probe.replay.resources.framebuffers[draw.pass().target];
        let Some(format) = color_format(target) else {
            return Ok(Diagnosis::Shows);
        };
        if !self.program().source.writes_color() || draw.command().snapshot.outputs & 1 == 0 {
            return Ok(Diagnosis::Lost(explanation!(
                "no-color",
                "The fragment shader of {draw} never writes a colour. Assign `gl_FragColor`, or its \
                 `out` variable without declaring it again inside `main`."
            )));
        }
        let scratch = self.probe.scratch(format)?;
        let fragments = match self.rasterize(&scratch, positions.as_ref())? {
            Ok(fragments) => fragments,
            Err(why) => return Ok(Diagnosis::Lost(why)),
        };
        let untested = RenderState { depth_test: None, stencil: None, ..draw.pass().state };
        let has_no_alpha = fragments.iter().all(|color| color.w <= 0.0);
        let covers_nothing = untested.alpha_to_coverage && has_no_alpha && self.is_multisampled();
        if covers_nothing || !self.shows(&scratch, untested)? {
            return self.invisible_color(&scratch, untested, &fragments);
        }
        self.tested(&scratch, untested, fragments.len(), positions.as_ref())
    }

    fn is_multisampled(&self) -> bool {
        self.probe.replay.resources.framebuffers[self.draw.pass().target].samples > 1
    }

    /// The causes that need no measuring.
    fn before_vertices(&self) -> Option<Explanation> {
        let draw = self.draw;
        let call = draw.command().call;
        if call.vertices() == 0 {
            let what = if call.count == 0 { "vertices" } else { "instances" };
            return Some(explanation!(
                "no-area",
                "There are no {what} in {draw}. Check the mesh's data and `DrawOptions`."
            ));
        }
        if draw.pass().state.rasterizer_discard {
            return Some(explanation!(
                "rasterizer-discard",
                "`RenderState::rasterizer_discard` is on for {draw}, so it makes no pixels. Switch it \
                 off after capturing vertices."
            ));
        }
        if !self.program().source.mentions(Stage::Vertex, "gl_Position") {
            return Some(explanation!(
                "no-position",
                "The vertex shader of {draw} never writes `gl_Position`. Assign it in `main`."
            ));
        }
        None
    }

    /// Why no primitive reaches the view, if that is certain.
    fn clipped(&self, positions: &Positions) -> Option<Explanation> {
        let draw = self.draw;
        let primitive = draw.command().call.primitive;
        let clipping = positions.clipping(primitive);
        if clipping.surviving() > 0 {
            return None;
        }
        let count = positions.drawn().count();
        let why = if clipping.total == 0 {
            explanation!(
                "no-area",
                "The {count} vertices of {draw} are too few for {primitive:?}. Check the mesh's data and its primitive."
            )
        } else if clipping.not_finite > 0 {
            let bad = positions.drawn().filter(|position| !position.is_finite()).count();
            let source = name_not_finite(draw, self.program());
            let source = source
                .as_deref()
                .unwrap_or("The uniforms are finite, so look at the mesh's data and the shader.");
            explanation!(
                "not-finite",
                "{bad} of the {count} positions of {draw} are NaN or infinite. {source} Common causes are \
                 normalising a zero vector, looking along the up axis, and dividing by a size of 0."
            )
        } else if clipping.zero_w == clipping.total {
            let source = name_zero_matrix(draw, self.program());
            let source = source
                .as_deref()
                .unwrap_or("Check the matrices, and that a position is `vec4(p, 1.0)`.");
            explanation!("no-area", "All {count} vertices of {draw} have w = 0. {source}")
        } else if clipping.too_near + clipping.too_far > 0 {
            self.outside_depth_range(positions, clipping.too_far > clipping.too_near)
        } else if clipping.beside == 0 {
            self.behind_camera(positions)
        } else {
            self.outside_view(positions)
        };
        Some(why)
    }

    fn behind_camera(&self, positions: &Positions) -> Explanation {
        explanation!(
            "behind-camera",
            "All {} vertices of {} are behind the camera (w {}). Check the view matrix and the order \
             of multiplication.",
            positions.drawn().count(),
            self.draw,
            span(positions.range(|position| position.w))
        )
    }

    fn outside_depth_range(&self, positions: &Positions, is_too_far: bool) -> Explanation {
        let (place, remedy) = if is_too_far {
            ("beyond the far plane", "Raise `far`")
        } else {
            ("before the near plane", "Move the camera back or lower `near`")
        };
        explanation!(
            "near-far",
            "What {} has in view lies {place} (z/w {}, where -1 to 1 shows; w {}). {remedy}, and check \
             that the projection matrix is multiplied in, on the left.",
            self.draw,
            span(positions.range(|position| position.z / position.w)),
            span(positions.range(|position| position.w))
        )
    }

    fn outside_view(&self, positions: &Positions) -> Explanation {
        let in_front = |axis: usize| span(positions.range_in_front(axis));
        explanation!(
            "outside-view",
            "All of {} lies beside the view (x/w {} and y/w {}, where -1 to 1 shows). Check where the \
             camera looks, the units of the positions, and that the order is projection * view * model.",
            self.draw,
            in_front(0),
            in_front(1)
        )
    }

    /// The colours that the draw makes in this state.
    fn fragments(
        &mut self,
        scratch: &Scratch,
        viewport: Rect,
        state: RenderState,
    ) -> Result<Vec<Vec4>> {
        let changes = self.probe.changes(scratch, Backdrop::Marker, viewport, state, None)?;
        Ok(changes.into_iter().map(|(color, _)| color).collect())
    }

    /// The draw's fragments before any test of depth or stencil, or why there are none.
    fn rasterize(
        &mut self,
        scratch: &Scratch,
        positions: Option<&Positions>,
    ) -> Result<Result<Vec<Vec4>, Explanation>> {
        let draw = self.draw;
        let viewport = draw.pass().viewport;
        let RenderState { cull, front_face, scissor, .. } = draw.pass().state;
        let plain = RenderState { front_face, ..RenderState::default() };
        let fragments =
            self.fragments(scratch, viewport, RenderState { cull, scissor, ..plain })?;
        if !fragments.is_empty() {
            return Ok(Ok(fragments));
        }

        let unculled = self.fragments(scratch, viewport, RenderState { scissor, ..plain })?.len();
        if let Some(face) = cull.filter(|_| unculled > 0) {
            let surrounds =
                positions.is_some_and(|it| it.drawn().any(|position| position.w <= 0.0));
            let remedy = if surrounds {
                "It surrounds the camera: move the camera out, or cull the other side."
            } else {
                "Reverse the order of its corners or `RenderState::front_face`; a mirroring matrix \
                 also reverses it."
            };
            return Ok(Err(explanation!(
                "culled",
                "Every triangle of {draw} that is in view is culled as a {face:?} face, and would cover \
                 {unculled} pixels. {remedy}"
            )));
        }
        let unscissored = self.fragments(scratch, viewport, plain)?.len();
        if let Some(rect) = scissor.filter(|_| unscissored > 0) {
            return Ok(Err(explanation!(
                "scissor",
                "All {unscissored} pixels of {draw} are outside the scissor {rect:?}. It is measured in \
                 pixels from the bottom left; set `RenderState::scissor` to `None` when done with it."
            )));
        }
        let size = self.probe.replay.resources.framebuffers[draw.pass().target].size;
        let (width, height) = size;
        if viewport != Rect::of_size(size)
            && !self.fragments(scratch, Rect::of_size(size), plain)?.is_empty()
        {
            return Ok(Err(explanation!(
                "viewport",
                "The viewport {viewport:?} leaves {draw} no pixel of its {width} × {height} target. \
                 `set_viewport(None)` covers the whole target."
            )));
        }
        if self.program().source.mentions(Stage::Fragment, "discard") {
            let edits = self.program().source.without_discard();
            let keeping = Some(self.probe.link(edits, &[])?);
            let count =
                self.probe.changes(scratch, Backdrop::Marker, viewport, plain, keeping)?.len();
            if count > 0 {
                return Ok(Err(explanation!(
                    "discarded",
                    "The fragment shader discards all {count} fragments of {draw}. Check the condition \
                     of its `discard`, and the values that it tests."
                )));
            }
        }
        Ok(Err(self.covers_no_pixel(positions)))
    }

    fn covers_no_pixel(&self, positions: Option<&Positions>) -> Explanation {
        let draw = self.draw;
        let Some(positions) = positions else {
            return explanation!(
                "outside-view",
                "No vertex of {draw} lands on a pixel. Check the camera and the matrices."
            );
        };
        if !positions.any_in_view() {
            return self.outside_view(positions);
        }
        let extent = |axis: usize| span(positions.range(|position| position[axis] / position.w));
        let source = name_zero_matrix(draw, self.program());
        let source = source
            .as_deref()
            .unwrap_or("Check its scale and its indices, and that it is not seen edge-on.");
        explanation!(
            "no-area",
            "Although {draw} is in view, it covers no pixel (x/w {} and y/w {}). {source}",
            extent(0),
            extent(1)
        )
    }

    /// Whether the draw would visibly change the picture in this state.
    fn shows(&mut self, scratch: &Scratch, state: RenderState) -> Result<bool> {
        let changes = self.probe.changes(
            scratch,
            Backdrop::Picture,
            self.draw.pass().viewport,
            state,
            None,
        )?;
        let alpha_shows = self.circumstances.alpha_shows;
        Ok(changes.into_iter().any(|(now, before)| !look_alike(now, before, alpha_shows)))
    }

    /// Why fragments that pass change nothing.
    fn invisible_color(
        &mut self,
        scratch: &Scratch,
        state: RenderState,
        fragments: &[Vec4],
    ) -> Result<Diagnosis> {
        let draw = self.draw;
        let count = fragments.len();
        let unmasked = RenderState { color_write: [true; 4], ..state };
        let masks_all = state.color_write[..3] == [false; 3];
        if masks_all || (state != unmasked && self.shows(scratch, unmasked)?) {
            return Ok(Diagnosis::Lost(explanation!(
                "color-mask",
                "`RenderState::color_write` is {:?}, which keeps the {count} fragments of {draw} from \
                 showing. Set it back to `[true; 4]`.",
                state.color_write
            )));
        }
        if let Some(source) = name_not_finite(draw, self.program()) {
            return Ok(Diagnosis::Lost(explanation!(
                "not-finite",
                "The {count} fragments of {draw} have no visible colour. {source} Check how it is computed."
            )));
        }
        if (state.blend.is_some() || state.alpha_to_coverage)
            && fragments.iter().all(|color| color.w <= 0.0)
        {
            return Ok(Diagnosis::Lost(explanation!(
                "transparent",
                "All {count} fragments of {draw} have alpha 0, so they blend to nothing. Give the colour \
                 an alpha of 1.0."
            )));
        }
        let unblended = RenderState { blend: None, ..unmasked };
        if let Some(blend) = state.blend
            && fragments.iter().any(|color| color.truncate().max_element() > 0.0)
            && self.shows(scratch, unblended)?
        {
            return Ok(Diagnosis::Lost(explanation!(
                "blend",
                "Blending with the factors {:?} and {:?} leaves the picture as it was under all {count} \
                 fragments of {draw}. `Blend::ALPHA` is ordinary transparency.",
                blend.color.src,
                blend.color.dst
            )));
        }
        let [r, g, b, a] = fragments[0].to_array();
        let why = explanation!(
            "same-as-background",
            "The {count} fragments of {draw} have the colour of the background, such as ({r:.2}, {g:.2}, \
             {b:.2}, {a:.2}). Clear to another colour to see the shape, then check its lights, normals \
             and textures."
        );
        Ok(if self.is_fading(scratch, state)? {
            Diagnosis::Fading(why)
        } else {
            Diagnosis::Lost(why)
        })
    }

    /// Whether the draw shows once the single floats that the program set to 0 are 1.
    fn is_fading(&mut self, scratch: &Scratch, state: RenderState) -> Result<bool> {
        let list = &self.program().uniforms.list;
        let zeros = float_uniforms(self.draw, self.program()).filter(|it| it.values == [0.0]);
        let zeros = zeros.map(|uniform| &list[uniform.index]).filter(|uniform| uniform.is_set);
        let places: Vec<usize> = zeros.map(|uniform| uniform.range.start).collect();
        for &place in &places {
            self.probe.queue.words[place] = 1f32.to_bits();
        }
        Ok(!places.is_empty() && self.shows(scratch, state)?)
    }

    /// Whether a draw that would otherwise show fails the stencil test, or else the depth test.
    fn tested(
        &mut self,
        scratch: &Scratch,
        untested: RenderState,
        count: usize,
        positions: Option<&Positions>,
    ) -> Result<Diagnosis> {
        let draw = self.draw;
        let state = draw.pass().state;
        if let Some(stencil) = state.stencil
            && !self.shows(scratch, RenderState { stencil: state.stencil, ..untested })?
        {
            return Ok(Diagnosis::Hidden(explanation!(
                "stencil-test",
                "All {count} fragments of {draw} fail the stencil test {:?} with the reference {}. Check \
                 what wrote the stencil buffer; `clear` sets it to 0.",
                stencil.compare,
                stencil.reference
            )));
        }
        let Some(compare) = state.depth_test else {
            return Ok(Diagnosis::Shows);
        };
        if self.shows(scratch, state)? {
            return Ok(Diagnosis::Shows);
        }
        let depths = positions.map(|positions| positions.range_in_front(2));
        if depths.clone().is_some_and(|depths| *depths.start() > 1.0 - 1e-6) {
            return Ok(Diagnosis::Hidden(explanation!(
                "near-far",
                "Every vertex of {draw} is on the far plane (z/w = 1), where it fails the depth test \
                 {compare:?}. A perspective with `near` 0 does this: make `near` about 0.1. A sky that \
                 is meant to lie there needs `Compare::LessEqual`."
            )));
        }
        let remedy = if self.circumstances.depth_cleared {
            "Check the comparison and the depth that is cleared to; a second pass over the same \
             surface needs `LessEqual`."
        } else {
            "The depth buffer has not been cleared for it; `clear` does that."
        };
        let depths = depths.map_or(String::new(), |depths| format!(" (z/w {})", span(depths)));
        Ok(Diagnosis::Hidden(explanation!(
            "depth-test",
            "All {count} fragments of {draw} fail the depth test {compare:?}{depths}. {remedy}"
        )))
    }
}
