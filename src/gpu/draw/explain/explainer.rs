//! Deciding that a picture is blank, and which of the causes to report.

use rustc_hash::FxHashSet;

use super::diagnose::{Circumstances, Diagnosis, diagnose};
use super::explanation::{Explanation, explanation};
use super::log::{Log, LoggedDraw};
use super::picture::{Picture, color_format, is_cleared_to, uniform_color};
use super::uniforms::name_shader;
use super::warnings;
use crate::error::Result;
use crate::gpu::draw::observer::{Event, Observer, Replay};
use crate::gpu::draw::queue::Queue;
use crate::gpu::resource::{AnyId, FramebufferId, ProgramId};
use crate::gpu::state::Rect;
use crate::platform::show_explanation;

/// The most explanations that a context gives, and the most draws that it measures for a warning.
const MAX_REPORTED: usize = 64;
const MAX_MEASURED: usize = 16;

/// When the program reads a part that is blank, the whole picture is examined. That is slow, so after
/// this many times it is done only at this interval.
const EAGER_LOOKS: u32 = 16;
const LOOK_INTERVAL: u32 = 128;

/// Causes that are often meant, such as looking away or fading out. They are not reported once a
/// program has shown a picture.
const ORDINARY: [&str; 8] = [
    "behind-camera",
    "outside-view",
    "near-far",
    "no-area",
    "culled",
    "discarded",
    "transparent",
    "same-as-background",
];

/// The causes that a pass for depth or stencil alone has on purpose.
const COLORLESS: [&str; 2] = ["color-mask", "no-color"];

/// How sure it is that a blank picture is not one frame of an animation.
#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    OneFrame,
    Lasting,
}

#[derive(Default)]
pub struct Explainer {
    /// Whether a frame loop says when to look. Otherwise each read-back does.
    has_frames: bool,
    /// Whether the screen's alpha is seen.
    alpha_shows: bool,
    /// Whether the frame loop has ever seen a picture.
    pub has_shown: bool,
    /// What has been reported and not yet taken.
    pub reported: Vec<Explanation>,
    pub log: Log,
    causes: FxHashSet<(&'static str, ProgramId)>,
    /// The programs that have been measured for a missing depth test.
    measured: Vec<ProgramId>,
    /// The uniform values of the last draw that seemed to start a fade.
    fading: Vec<u32>,
    partial_reads: u32,
    /// The targets that have been examined for this picture, since passes can form a cycle.
    examined: Vec<FramebufferId>,
}

type Finding = (Explanation, ProgramId);

impl Observer for Explainer {
    fn sent(&mut self, replay: &mut Replay, queue: &Queue) {
        // Draws under a query are often meant not to show, and measuring would count in it.
        if !replay.gl.running_queries().is_empty() {
            self.log.count += queue.commands.len();
            return;
        }
        let first_new = self.log.count + 1;
        self.log.add_queue(queue, replay.resources, replay.inputs);
        let mut findings = Vec::new();
        for command in &queue.commands {
            if command.call.count % 3 != 0
                && !self.causes.contains(&("triangle-count", command.program))
                && let Some(warning) = warnings::triangle_count(&command.call)
            {
                findings.push((warning, command.program));
                break;
            }
        }
        for draw in self.log.draws.iter().filter(|draw| draw.number >= first_new) {
            let id = draw.command().program;
            let program = &replay.resources.programs[id];
            if !self.causes.contains(&("transposed", id))
                && let Some(warning) = warnings::transposed_projection(draw, program)
            {
                findings.push((warning, id));
            }
            if self.measured.len() < MAX_MEASURED
                && !self.measured.contains(&id)
                && warnings::may_lack_depth_test(draw, program)
                && draw.is_repeatable(replay.resources, replay.inputs)
            {
                self.measured.push(id);
                if let Ok(Some(warning)) = warnings::no_depth_test(replay, draw) {
                    findings.push((warning, id));
                }
            }
        }
        for (warning, id) in findings {
            self.report(warning.and(&name_shader(&replay.resources.programs[id])), id);
        }
    }

    fn event(&mut self, replay: &mut Replay, target: FramebufferId, event: Event) {
        match event {
            Event::Cleared(options) => self.log.note_clear(target, options),
            Event::Blitted(source) => self.log.history_mut(target).blit_source = Some(source),
            Event::Read(..) if self.has_frames => {}
            Event::Read(rect, bytes) => self.read_back(replay, target, rect, bytes),
        }
    }

    fn postpone_deletion(&mut self, id: AnyId) -> bool {
        self.log.postpone_deletion(id)
    }

    fn release(&mut self) -> Option<AnyId> {
        self.log.release()
    }

    fn start_frame(&mut self) {
        self.log.start_frame();
    }
}

impl Explainer {
    pub fn new(has_frames: bool, alpha_shows: bool) -> Self {
        Self { has_frames, alpha_shows, ..Self::default() }
    }

    /// Whether a draw can show by its alpha alone, as black does on a transparent background.
    fn alpha_shows(&self, target: FramebufferId, is_screen: bool) -> bool {
        (self.alpha_shows || !is_screen) && self.log.history(target).background.w == 0.0
    }

    fn read_back(&mut self, replay: &mut Replay, target: FramebufferId, rect: Rect, bytes: &[u8]) {
        let entry = &replay.resources.framebuffers[target];
        let is_screen = entry.is_screen;
        let is_whole = rect == Rect::of_size(entry.size);
        let format = color_format(entry).filter(|_| !self.log.draws.is_empty());
        let alpha_shows = self.alpha_shows(target, is_screen);
        let is_blank =
            format.is_some_and(|format| uniform_color(bytes, format, alpha_shows).is_some());
        if is_blank {
            self.partial_reads = self.partial_reads.wrapping_add(u32::from(!is_whole));
            if is_whole
                || self.partial_reads <= EAGER_LOOKS
                || self.partial_reads.is_multiple_of(LOOK_INTERVAL)
            {
                self.look_at(replay, target, false, Certainty::OneFrame);
            }
        }
        if is_screen {
            self.log.start_frame();
        } else {
            self.log.remove(|draw| draw.pass().target == target);
        }
    }

    /// Says why a target is blank, if it is. This waits for the GPU. Returns whether it is.
    pub fn look_at(
        &mut self,
        replay: &mut Replay,
        target: FramebufferId,
        is_target_set: bool,
        certainty: Certainty,
    ) -> bool {
        if replay.gl.is_lost() || !replay.gl.running_queries().is_empty() {
            return false;
        }
        self.examined.clear();
        // A measurement that fails is no fault of the program's, and so is not reported.
        let Ok(Some(mut findings)) = self.examine(replay, target, self.log.count + 1, certainty)
        else {
            return false;
        };
        if findings.is_empty() && replay.resources.framebuffers[target].is_screen {
            findings.extend(self.target_left_set(replay, target, is_target_set));
        }
        let mut codes = Vec::new();
        for (why, program) in findings {
            let is_ordinary = self.has_shown && ORDINARY.contains(&why.code());
            if !is_ordinary && !codes.contains(&why.code()) {
                codes.push(why.code());
                self.report(why, program);
            }
        }
        true
    }

    /// The causes for a target as the draw numbered `reader` saw it, or `None` if it is not blank.
    fn examine(
        &mut self,
        replay: &mut Replay,
        target: FramebufferId,
        reader: usize,
        certainty: Certainty,
    ) -> Result<Option<Vec<Finding>>> {
        let entry = &mut replay.resources.framebuffers[target];
        let Some(format) = color_format(entry).filter(|_| !self.examined.contains(&target)) else {
            return Ok(None);
        };
        self.examined.push(target);
        let alpha_shows = self.alpha_shows(target, entry.is_screen);
        let picture = Picture::read(replay.gl, entry, format)?;
        let Some(color) = uniform_color(picture.bytes(), format, alpha_shows) else {
            return Ok(None);
        };
        // A blank input explains whatever is made from it.
        for (source, reader) in self.sources(replay, target, reader) {
            let findings = self.examine(replay, source, reader, certainty)?.unwrap_or_default();
            if !findings.is_empty() {
                return Ok(Some(findings.into_iter().map(note_render_target).collect()));
            }
        }
        if !is_cleared_to(color, self.log.history(target).background, format, alpha_shows) {
            return Ok(None);
        }
        self.diagnose_draws(replay, target, reader, alpha_shows, certainty).map(Some)
    }

    /// The targets that were drawn to and then read by a draw or a blit to `target`, each with the
    /// number of the draw that read it.
    fn sources(
        &self,
        replay: &Replay,
        target: FramebufferId,
        before: usize,
    ) -> Vec<(FramebufferId, usize)> {
        let blit_source = self.log.history(target).blit_source;
        let mut sources = Vec::new();
        for writer in self.log.draws.iter().filter(|draw| draw.pass().target != target) {
            let source = writer.pass().target;
            let entry = &replay.resources.framebuffers[source];
            let mut readers = self
                .log
                .draws_on(target)
                .filter(|it| writer.number < it.number && it.number < before);
            let reader = readers.find(|it| it.textures().any(|texture| texture == entry.first.id));
            let is_blitted = blit_source == Some(source) && writer.number < before;
            let reader = reader.map(|draw| draw.number).or(is_blitted.then_some(before));
            let is_new = sources.iter().all(|&(known, _)| known != source);
            if is_new && let Some(reader) = reader {
                sources.push((source, reader));
            }
        }
        sources
    }

    fn diagnose_draws(
        &mut self,
        replay: &mut Replay,
        target: FramebufferId,
        reader: usize,
        alpha_shows: bool,
        certainty: Certainty,
    ) -> Result<Vec<Finding>> {
        let circumstances =
            Circumstances { alpha_shows, depth_cleared: self.log.history(target).depth_cleared };
        let mut findings = Vec::new();
        let mut an_earlier_draw_showed = false;
        for draw in self.log.draws_on(target).filter(|draw| draw.number < reader) {
            // What the reader saw is gone.
            let is_gone = draw.cleared_at.is_some_and(|cleared_at| cleared_at >= reader);
            if is_gone || !draw.is_repeatable(replay.resources, replay.inputs) {
                continue;
            }
            let program = draw.command().program;
            match diagnose(replay, draw, circumstances)? {
                // The scene is there, under a cover such as a fade's.
                Diagnosis::Lost(why) | Diagnosis::Fading(why)
                    if an_earlier_draw_showed && why.code() == "same-as-background" =>
                {
                    return Ok(Vec::new());
                }
                Diagnosis::Lost(why) => findings.push((why, program)),
                Diagnosis::Fading(why) => {
                    let stands_still = self.fading == draw.queue.words;
                    self.fading.clone_from(&draw.queue.words);
                    if !stands_still && certainty == Certainty::OneFrame {
                        return Ok(Vec::new());
                    }
                    findings.push((why, program));
                }
                Diagnosis::Shows | Diagnosis::Hidden(_) if draw.cleared_at.is_some() => {
                    findings.push((cleared_after(replay, draw), program));
                }
                Diagnosis::Hidden(why) => {
                    an_earlier_draw_showed = true;
                    findings.push((why, program));
                }
                Diagnosis::Shows => an_earlier_draw_showed = true,
            }
        }
        let is_colorless = |finding: &Finding| COLORLESS.contains(&finding.0.code());
        if an_earlier_draw_showed || !findings.iter().all(is_colorless) {
            findings.retain(|finding| !is_colorless(finding));
        }
        Ok(findings)
    }

    /// For a blank screen that had no draws, while some render target did.
    fn target_left_set(
        &self,
        replay: &Replay,
        screen: FramebufferId,
        is_target_set: bool,
    ) -> Option<Finding> {
        let last = self.log.draws.last()?;
        let is_untouched = self.log.draws_on(screen).next().is_none()
            && self.log.history(screen).blit_source.is_none();
        // A frame may fill textures, and then only clear the screen.
        let is_loading = !is_target_set
            && (self.has_frames || self.log.history(screen).cleared_at == Some(self.log.count));
        let program = last.command().program;
        (is_untouched && !is_loading).then(|| (target_left_set(replay, last), program))
    }

    /// Like `look_at`, for a frame that never touched the screen, which still shows an older one.
    pub fn look_at_stalled_screen(&mut self, replay: &Replay, screen: FramebufferId) {
        if let Some((why, program)) = self.target_left_set(replay, screen, true) {
            self.report(why, program);
        }
    }

    fn report(&mut self, why: Explanation, program: ProgramId) {
        if self.causes.len() < MAX_REPORTED && self.causes.insert((why.code(), program)) {
            show_explanation(&why.to_string());
            self.reported.push(why);
        }
    }
}

/// Adds that the draw was part of an earlier pass, unless the explanation says so already.
fn note_render_target((why, program): Finding) -> Finding {
    const NOTE: &str = "That pass draws to a render target, which a later one reads.";
    if why.to_string().ends_with(NOTE) { (why, program) } else { (why.and(NOTE), program) }
}

fn cleared_after(replay: &Replay, draw: &LoggedDraw) -> Explanation {
    let why = explanation!(
        "cleared-after",
        "The target was cleared after {draw}, which erased it. Clear first, and then draw."
    );
    why.and(&name_shader(&replay.resources.programs[draw.command().program]))
}

fn target_left_set(replay: &Replay, draw: &LoggedDraw) -> Explanation {
    let (width, height) = replay.resources.framebuffers[draw.pass().target].size;
    let why = explanation!(
        "target-left-set",
        "Nothing was drawn to the screen: {draw}, the last, went to a render target of {width} × \
         {height}. Call `set_target(None)` before the draws that are meant to be seen."
    );
    why.and(&name_shader(&replay.resources.programs[draw.command().program]))
}
