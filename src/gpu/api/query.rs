//! Asking the GPU what some draws did, without waiting for the answer.

use std::time::Duration;

use glow::HasContext;

use super::context::{Context, report};
use super::handle::Handle;
use crate::error::{Result, fail};
use crate::gpu::backend::Gl;
use crate::gpu::device::Current;
use crate::gpu::resource::{Extra, ExtraId, Resource};
use crate::platform::Backend;

/// Says that the GPU's clock has jumped since this was last asked. Desktop GL lacks it.
const GPU_DISJOINT: u32 = 0x8fbb;

/// What a [`Query`] measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum QueryKind {
    /// Whether any fragment passed the depth and stencil tests.
    #[doc(alias = "ANY_SAMPLES_PASSED")]
    Occlusion = glow::ANY_SAMPLES_PASSED,
    /// How long the GPU took. It needs [`Capabilities::timer_queries`](crate::Capabilities).
    #[doc(alias = "TIME_ELAPSED")]
    Timer = glow::TIME_ELAPSED,
    /// How many primitives transform feedback wrote.
    #[doc(alias = "TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN")]
    Captured = glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
}

/// The answer to a [`Query`] of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QueryResult {
    /// Whether any fragment passed.
    Visible(bool),
    /// How long the GPU took.
    Elapsed(Duration),
    /// How many primitives were written.
    Captured(u32),
}

/// Measures draws on the GPU. The answer comes a frame or two later, and nothing waits for it.
///
/// ```
/// use mini3d::prelude::*;
/// use mini3d::{Query, QueryKind, QueryResult};
///
/// let gl = Context::headless(8, 8)?;
/// let shader = Shader::new(
///     &gl,
///     "attribute vec4 a_position; void main() { gl_Position = a_position; }",
///     "void main() { gl_FragColor = vec4(1.0); }",
/// )?;
/// let quad = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;
/// let mut query = Query::new(&gl, QueryKind::Occlusion)?;
/// query.measure(|| quad.render(&shader))?;
/// gl.finish()?; // A program with frames asks again in the next one instead.
/// assert_eq!(query.result(), Some(QueryResult::Visible(true)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "createQuery", alias = "beginQuery", alias = "WebGLQuery")]
pub struct Query {
    handle: Handle<ExtraId>,
    kind: QueryKind,
    latest: Option<QueryResult>,
}

#[derive(Default)]
struct QueryEntry {
    object: Option<glow::Query>,
    /// Whether a measurement has ended and its result has yet to arrive.
    is_pending: bool,
}

impl Query {
    /// A query that has measured nothing yet.
    pub fn new(gl: &Context, kind: QueryKind) -> Result<Self> {
        let owned = gl.beside_queue(|Current { mut gl, resources, .. }| {
            if kind == QueryKind::Timer && !gl.caps().timer_queries {
                fail!(
                    Unsupported,
                    "This device has no timer queries; see `Capabilities::timer_queries`."
                );
            }
            resources.add_extra(&mut gl, QueryEntry::default())
        })?;
        Ok(Self { handle: Handle::new(gl, owned), kind, latest: None })
    }

    /// Runs `draws`, and measures them unless the last result has yet to arrive.
    ///
    /// So it can be called in every frame. Two queries of one kind cannot be nested.
    pub fn measure<T>(&mut self, draws: impl FnOnce() -> Result<T>) -> Result<T> {
        /// Ends the query after an error or a panic too.
        struct End<'a>(&'a Query);
        impl Drop for End<'_> {
            fn drop(&mut self) {
                report(self.0.end());
            }
        }

        self.poll()?;
        let _end = self.begin()?.then(|| End(self));
        draws()
    }

    /// The latest answer that has arrived, or `None` before the first.
    #[doc(alias = "getQueryParameter")]
    pub fn result(&mut self) -> Option<QueryResult> {
        report(self.poll());
        self.latest
    }

    /// Returns whether a measurement began.
    fn begin(&self) -> Result<bool> {
        let target = self.kind as u32;
        self.handle.context().with_gl(
            |Current { mut gl, resources, target: framebuffer, .. }| {
                // The clear that a new frame is owed is not part of what is measured.
                resources.clear_if_needed(&mut gl, framebuffer)?;
                let entry: &mut QueryEntry = resources.extra(self.handle.id());
                if gl.running_queries().iter().any(|running| running.0 == target) {
                    fail!(
                        Draw,
                        "Two {:?} queries cannot be nested; end one before the next.",
                        self.kind
                    );
                }
                let Some(object) = entry.object.filter(|_| !entry.is_pending) else {
                    return Ok(false);
                };
                gl.running_queries().push((target, object));
                // SAFETY: the context is current, and no query of this kind is running.
                unsafe { gl.begin_query(target, object) };
                Ok(true)
            },
        )
    }

    fn end(&self) -> Result<()> {
        let target = self.kind as u32;
        self.handle.context().with_gl(|Current { mut gl, resources, .. }| {
            // A context that was lost meanwhile has forgotten the query.
            if gl.running_queries().extract_if(.., |running| running.0 == target).count() > 0 {
                // SAFETY: the context is current, and the query is running.
                unsafe { gl.end_query(target) };
                resources.extra::<QueryEntry>(self.handle.id()).is_pending = true;
            }
            Ok(())
        })
    }

    fn poll(&mut self) -> Result<()> {
        let answer = self.handle.context().beside_queue(|Current { gl, resources, .. }| {
            let entry: &mut QueryEntry = resources.extra(self.handle.id());
            Ok(entry.take_answer(&gl, self.kind))
        })?;
        self.latest = answer.or(self.latest);
        Ok(())
    }
}

impl QueryEntry {
    fn take_answer(&mut self, gl: &Gl, kind: QueryKind) -> Option<QueryResult> {
        let object = self.object.filter(|_| self.is_pending)?;
        // SAFETY: the context is current, the query has ended, and a timer has its extension.
        unsafe {
            if gl.get_query_parameter_u32(object, glow::QUERY_RESULT_AVAILABLE) == 0 {
                return None;
            }
            self.is_pending = false;
            let count = || gl.get_query_parameter_u32(object, glow::QUERY_RESULT);
            match kind {
                QueryKind::Occlusion => Some(QueryResult::Visible(count() != 0)),
                QueryKind::Captured => Some(QueryResult::Captured(count())),
                QueryKind::Timer => {
                    let nanoseconds = gl.get_query_parameter_u64(object, glow::QUERY_RESULT);
                    let jumped = gl.backend() != Backend::Gl && gl.get_parameter_bool(GPU_DISJOINT);
                    (!jumped).then_some(QueryResult::Elapsed(Duration::from_nanos(nanoseconds)))
                }
            }
        }
    }
}

impl Extra for QueryEntry {}

impl Resource for QueryEntry {
    type Parts = ();

    fn create(&mut self, gl: &mut Gl, _: &()) -> Result<()> {
        // SAFETY: the context is current.
        self.object = gl.created(unsafe { gl.create_query() })?;
        Ok(())
    }

    fn delete(&mut self, gl: &Gl) {
        if let Some(object) = self.object.take() {
            // SAFETY: the context is current, and the object is its own.
            unsafe { gl.delete_query(object) }
        }
    }

    fn forget(&mut self) {
        *self = Self::default();
    }

    fn exists(&self) -> bool {
        self.object.is_some()
    }
}
