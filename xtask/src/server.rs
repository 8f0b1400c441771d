//! Serves one folder on loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::mpsc::Sender;

use anyhow::{Result, anyhow};
use rouille::{Request, Response};

/// A running server, which stops when dropped.
pub struct Server {
    address: SocketAddr,
    stop: Sender<()>,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn start(folder: &Path, port: u16) -> Result<Self> {
        let folder = folder.to_owned();
        let address = (Ipv4Addr::LOCALHOST, port);
        let server = rouille::Server::new(address, move |request| respond(request, &folder))
            .map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?;
        let address = server.server_addr();
        let (_, stop) = server.stoppable();
        Ok(Self { address, stop })
    }

    /// The URL of `path`, which has no leading slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}/{path}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.stop.send(());
    }
}

fn respond(request: &Request, folder: &Path) -> Response {
    let path = request.raw_url().split('?').next().unwrap_or_default();
    let index = if path.ends_with('/') { "index.html" } else { "" };
    let file = Request::fake_http("GET", format!("{path}{index}"), Vec::new(), Vec::new());
    // This follows links and `..` first, and then refuses whatever lies outside the folder.
    rouille::match_assets(&file, folder).with_no_cache()
}
