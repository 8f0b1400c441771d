//! Deciding that a picture is blank, and which of the causes to tell.

use rustc_hash::FxHashSet;

use super::diagnose::{Circumstances, Diagnosis, diagnose};
use super::explanation::{Explanation, explanation};
use super::log::{Log, LoggedDraw};
use super::picture::{Picture, color_format, is_cleared_to, uniform_color};
use super::uniforms::name_shader;
use super::warnings;
use crate::error::Result;
use crate::gpu::draw::observer::{Event, Observer, Workbench};
use crate::gpu::draw::queue::Queue;
use crate::gpu::resource::{AnyId, FramebufferId, ProgramId};
use crate::gpu::state::Rect;
use crate::platform::show_explanation;

/// The most explanations that a context gives, and the most draws that it measures for a warning.
const MAX_TOLD: usize = 64;
const MAX_MEASURED: usize = 16;

/// A read of a part that looks blank has the whole picture read: at first always, then seldom.
const EAGER_LOOKS: u32 = 16;
const LOOK_INTERVAL: u32 = 128;

/// What a program that has shown something also does on purpose: look away, or fade out.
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

/// What a pass for depth or stencil alone is lost to.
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
    /// What has been said and not yet taken.
    pub told: Vec<Explanation>,
    pub log: Log,
    causes: FxHashSet<(&'static str, ProgramId)>,
    /// The programs that have been measured for a missing depth test.
    measured: Vec<ProgramId>,
    /// The uniform values of the last draw that seemed to start a fade.
    fading: Vec<u32>,
    partial_reads: u32,
    /// The targets that the present look has come to, since passes can feed each other in a circle.
    examined: Vec<FramebufferId>,
}

type Finding = (Explanation, ProgramId);

impl Observer for Explainer {
    fn sent(&mut self, bench: &mut Workbench, queue: &Queue) {
        // Draws under a query are often meant not to show, and measuring would count in it.
        if !bench.gl.running_queries().is_empty() {
            self.log.count += queue.commands.len();
            return;
        }
        let first_new = self.log.count + 1;
        self.log.add_queue(queue, bench.resources, bench.inputs);
        let mut findings = Vec::new();
        for command in queue.commands.iter().filter(|command| command.call.count % 3 != 0) {
            if !self.causes.contains(&("triangle-count", command.program)) && findings.is_empty() {
                findings.extend(
                    warnings::triangle_count(&command.call).map(|it| (it, command.program)),
                );
            }
        }
        for draw in self.log.draws.iter().filter(|draw| draw.number >= first_new) {
            let id = draw.command().program;
            let program = &bench.resources.programs[id];
            if !self.causes.contains(&("transposed", id)) {
                findings.extend(warnings::transposed_projection(draw, program).map(|it| (it, id)));
            }
            if self.measured.len() < MAX_MEASURED
                && !self.measured.contains(&id)
                && warnings::may_lack_depth_test(draw, program)
                && draw.is_repeatable(bench.resources, bench.inputs)
            {
                self.measured.push(id);
                findings
                    .extend(warnings::no_depth_test(bench, draw).ok().flatten().map(|it| (it, id)));
            }
        }
        for (warning, id) in findings {
            self.tell(warning.and(&name_shader(&bench.resources.programs[id])), id);
        }
    }

    fn event(&mut self, bench: &mut Workbench, target: FramebufferId, event: Event) {
        match event {
            Event::Cleared(options) => self.log.note_clear(target, options),
            Event::Blitted(source) => self.log.history_mut(target).blit_source = Some(source),
            Event::Read(..) if self.has_frames => {}
            Event::Read(rect, bytes) => self.read_back(bench, target, rect, bytes),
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

    fn read_back(
        &mut self,
        bench: &mut Workbench,
        target: FramebufferId,
        rect: Rect,
        bytes: &[u8],
    ) {
        let entry = &bench.resources.framebuffers[target];
        let is_screen = entry.is_screen;
        let is_whole = rect == Rect::of_size(entry.size);
        let format = color_format(entry).filter(|_| !self.log.draws.is_empty());
        if format.is_some_and(|format| {
            uniform_color(bytes, format, self.alpha_shows(target, is_screen)).is_some()
        }) {
            self.partial_reads = self.partial_reads.wrapping_add(u32::from(!is_whole));
            if is_whole
                || self.partial_reads <= EAGER_LOOKS
                || self.partial_reads.is_multiple_of(LOOK_INTERVAL)
            {
                self.look_at(bench, target, false, Certainty::OneFrame);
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
        bench: &mut Workbench,
        target: FramebufferId,
        is_target_set: bool,
        certainty: Certainty,
    ) -> bool {
        if bench.gl.is_lost() || !bench.gl.running_queries().is_empty() {
            return false;
        }
        self.examined.clear();
        // A measurement that fails is no fault of the program's, and so is not reported.
        let Ok(Some(mut findings)) = self.examine(bench, target, self.log.count + 1, certainty)
        else {
            return false;
        };
        if findings.is_empty() && bench.resources.framebuffers[target].is_screen {
            findings.extend(self.target_left_set(bench, target, is_target_set));
        }
        let mut codes = Vec::new();
        for (why, program) in findings {
            let is_ordinary = self.has_shown && ORDINARY.contains(&why.code());
            if !is_ordinary && !codes.contains(&why.code()) {
                codes.push(why.code());
                self.tell(why, program);
            }
        }
        true
    }

    /// The causes for a target as the draw numbered `reader` saw it, or `None` if it is not blank.
    fn examine(
        &mut self,
        bench: &mut Workbench,
        target: FramebufferId,
        reader: usize,
        certainty: Certainty,
    ) -> Result<Option<Vec<Finding>>> {
        let entry = &mut bench.resources.framebuffers[target];
        let Some(format) = color_format(entry).filter(|_| !self.examined.contains(&target)) else {
            return Ok(None);
        };
        self.examined.push(target);
        let alpha_shows = self.alpha_shows(target, entry.is_screen);
        let picture = Picture::read(bench.gl, entry, format)?;
        let Some(color) = uniform_color(picture.bytes(), format, alpha_shows) else {
            return Ok(None);
        };
        // A blank input explains whatever is made from it.
        for (source, reader) in self.sources(bench, target, reader) {
            if let Some(findings) =
                self.examine(bench, source, reader, certainty)?.filter(|it| !it.is_empty())
            {
                let note = "That pass draws to a render target, which a later one reads.";
                let add_note = |(why, program): Finding| match why.to_string().ends_with(note) {
                    true => (why, program),
                    false => (why.and(note), program),
                };
                return Ok(Some(findings.into_iter().map(add_note).collect()));
            }
        }
        if !is_cleared_to(color, self.log.history(target).background, format, alpha_shows) {
            return Ok(None);
        }
        self.diagnose_draws(bench, target, reader, alpha_shows, certainty).map(Some)
    }

    /// The targets that were drawn to and then read by a draw or a blit to `target`, each with the
    /// number of the draw that read it.
    fn sources(
        &self,
        bench: &Workbench,
        target: FramebufferId,
        before: usize,
    ) -> Vec<(FramebufferId, usize)> {
        let blit_source = self.log.history(target).blit_source;
        let mut sources = Vec::new();
        for writer in self.log.draws.iter().filter(|draw| draw.pass().target != target) {
            let source = writer.pass().target;
            let entry = &bench.resources.framebuffers[source];
            let mut readers = self
                .log
                .draws_on(target)
                .filter(|it| writer.number < it.number && it.number < before);
            let reader = readers.find(|it| it.textures().any(|texture| texture == entry.first.id));
            let is_blitted = blit_source == Some(source) && writer.number < before;
            let reader = reader.map(|draw| draw.number).or(is_blitted.then_some(before));
            if let Some(reader) =
                reader.filter(|_| sources.iter().all(|&(known, _)| known != source))
            {
                sources.push((source, reader));
            }
        }
        sources
    }

    fn diagnose_draws(
        &mut self,
        bench: &mut Workbench,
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
            if is_gone || !draw.is_repeatable(bench.resources, bench.inputs) {
                continue;
            }
            let program = draw.command().program;
            match diagnose(bench, draw, circumstances)? {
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
                    findings.push((cleared_after(bench, draw), program));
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
        bench: &Workbench,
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
        (is_untouched && !is_loading).then(|| (target_left_set(bench, last), program))
    }

    /// Like `look_at`, for a frame that never touched the screen, which still shows an older one.
    #[cfg(window)]
    pub fn look_at_stalled_screen(&mut self, bench: &Workbench, screen: FramebufferId) {
        if let Some((why, program)) = self.target_left_set(bench, screen, true) {
            self.tell(why, program);
        }
    }

    fn tell(&mut self, why: Explanation, program: ProgramId) {
        if self.causes.len() < MAX_TOLD && self.causes.insert((why.code(), program)) {
            show_explanation(&why.to_string());
            self.told.push(why);
        }
    }
}

fn cleared_after(bench: &Workbench, draw: &LoggedDraw) -> Explanation {
    let why = explanation!(
        "cleared-after",
        "The target was cleared after {draw}, which erased it. Clear first, and then draw."
    );
    why.and(&name_shader(&bench.resources.programs[draw.command().program]))
}

fn target_left_set(bench: &Workbench, draw: &LoggedDraw) -> Explanation {
    let (width, height) = bench.resources.framebuffers[draw.pass().target].size;
    let why = explanation!(
        "target-left-set",
        "Nothing was drawn to the screen: {draw}, the last, went to a render target of {width} × \
         {height}. Call `set_target(None)` before the draws that are meant to be seen."
    );
    why.and(&name_shader(&bench.resources.programs[draw.command().program]))
}
