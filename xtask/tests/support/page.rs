//! The probe's programs on a page.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use xtask::server::Server;
use xtask::site;

use super::browser::Browser;
use super::{Platform, built};

/// The folder that holds the probe's page, and a server of it.
static PROBE: LazyLock<(PathBuf, Server)> =
    LazyLock::new(|| serve_probe().expect("the probe's page builds"));

fn serve_probe() -> Result<(PathBuf, Server)> {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("probe");
    site::write_page(&built("probe", Platform::Web)?, "probe", &folder)?;
    let server = Server::start(&folder, 0)?;
    Ok((folder, server))
}

/// The URL of `path` in the probe's folder.
pub fn probe_url(path: &str) -> String {
    PROBE.1.url(path)
}

/// Runs the probe's program `name`, in a page whose body starts with `html`.
pub fn open_probe(browser: &Browser, name: &str, html: &str) -> Result<()> {
    let folder = &PROBE.0;
    let page = fs::read_to_string(folder.join("index.html"))?;
    let file = tempfile::Builder::new().suffix(".html").tempfile_in(folder)?;
    fs::write(&file, page.replace("<script", &format!("{html}<script")))?;
    browser.open(&probe_url(&format!("{}#{name}", file.path().strip_prefix(folder)?.display())))
}

/// Like [`open_probe`], in a new browser.
pub fn probe(name: &str, html: &str) -> Result<Browser> {
    LazyLock::force(&PROBE);
    let browser = Browser::start()?;
    open_probe(&browser, name, html)?;
    Ok(browser)
}

pub fn expect_no_errors(browser: &Browser) -> Result<()> {
    assert_eq!(browser.errors()?, [""; 0]);
    Ok(())
}
