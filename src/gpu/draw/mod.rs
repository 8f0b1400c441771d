//! The path of a draw: record, plan, execute.
//!
//! [`DrawPath::record`] checks a draw and stores a [`Command`](command::Command) that is complete in
//! itself. When the queue is sent, [`plan`](plan::plan) cuts its commands into batches, and the
//! [`Executor`](execute::Executor) turns each into GL calls: one for a merged batch.

mod attributes;
mod check;
mod command;
mod decode;
mod execute;
mod explain;
mod inputs;
mod merge;
mod observer;
mod path;
mod plan;
mod queue;

#[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
pub use attributes::match_attributes;
pub use check::check_blend;
pub use command::{Call, Draw, IndexType, Pass, Sources};
pub use explain::{Certainty, uniform_color};
pub use explain::{Circumstances, Diagnosis, Explainer, Explanation, LoggedDraw, diagnose};
pub use observer::{Event, Observer, Replay};
pub use path::DrawPath;
