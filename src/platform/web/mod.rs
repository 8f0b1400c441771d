//! The browser.

mod banner;
mod dom;
mod driver;
mod dropped;
mod files;
mod threads;

pub(crate) use banner::add_banner;
#[cfg(window)]
pub(crate) use dom::dom_error;
pub(crate) use dom::page;
pub(crate) use driver::Driver;
#[cfg(window)]
pub(crate) use dropped::keep as keep_dropped;
pub(super) use threads::run_aside;
pub(crate) use threads::yield_now;

pub(super) fn print_warning(message: &str) {
    web_sys::console::warn_1(&message.into());
}
