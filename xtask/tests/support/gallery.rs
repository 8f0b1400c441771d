//! The site, made from the examples' test builds.

use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use serde_json::json;
use xtask::examples::Example;
use xtask::server::Server;
use xtask::site;

use super::browser::Browser;
use super::{Platform, built, until_equal};

static SITE: LazyLock<Server> = LazyLock::new(|| serve_site().expect("the site builds"));

fn serve_site() -> Result<Server> {
    site::write(&Example::all()?, &site_folder(), |example| built(&example.name, Platform::Web))?;
    Server::start(&site_folder(), 0)
}

pub fn site_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("site")
}

/// The URL of `path` on the site.
pub fn site_url(path: &str) -> String {
    SITE.url(path)
}

/// Waits until the JavaScript `condition` holds.
pub fn wait_for(browser: &Browser, condition: &str) -> Result<()> {
    until_equal(|| browser.run(&format!("return Boolean({condition})")), json!(true))
        .map_err(|error| error.context(condition.to_owned()))
}

/// Waits until the example on the page shows its first picture.
pub fn wait_for_picture(browser: &Browser) -> Result<()> {
    wait_for(browser, "!document.getElementById('status').checkVisibility()")
}

/// Scrolls to the element that `selector` finds, and returns its centre.
pub fn centre_of(browser: &Browser, selector: &str) -> Result<(i32, i32)> {
    let centre = browser.run(&format!(
        "const element = document.querySelector(`{selector}`);
         element.scrollIntoView({{ block: 'nearest' }});
         const {{ x, y, width, height }} = element.getBoundingClientRect();
         return [x + width / 2, y + height / 2].map(Math.round)"
    ))?;
    Ok(serde_json::from_value(centre)?)
}

/// Clicks with the mouse on whatever lies at the centre of `selector`.
pub fn click(browser: &Browser, selector: &str) -> Result<()> {
    let centre = centre_of(browser, selector)?;
    browser.drag(0, centre, centre)
}
