//! The browser.

mod banner;
mod dom;
mod driver;
mod dropped;
mod files;
mod progress;
mod threads;

pub(crate) use banner::add_banner;
pub(crate) use dom::{dom_error, page};
pub(crate) use driver::Driver;
pub(crate) use dropped::{DroppedFile, register_drop};
pub(super) use files::{read_file, read_file_with_progress};
pub(super) use threads::run_in_background;
pub(crate) use threads::yield_now;

pub(super) fn print_warning(message: &str) {
    web_sys::console::warn_1(&message.into());
}
