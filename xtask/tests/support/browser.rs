//! A browser of any of the three engines, driven through WebDriver.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use image::RgbaImage;
use serde_json::{Value, json};
use tempfile::TempDir;
pub use xtask::engine::Engine;
use xtask::screen::Screen;

use super::x11::screen_picture;
use super::{Probe, Process, until, until_equal};

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

pub struct Browser {
    pub engine: Engine,
    agent: ureq::Agent,
    session: String,
    /// What the driver and the browser print, which in Firefox includes the console.
    log: RefCell<File>,
    /// Where the page's corner is on the screen.
    corner: Cell<(i16, i16)>,
    /// Device pixels per CSS pixel at the start.
    ratio: u32,
    _driver: Process,
    /// Chromium is headless, and has none.
    screen: Option<Screen>,
    _home: TempDir,
}

impl Browser {
    /// Starts the engine that `MINI3D_BROWSER` names, with a page of 800 × 600.
    pub fn start() -> Result<Self> {
        Self::start_with(Engine::chosen()?, 1)
    }

    /// Starts `engine`, with a page of 800 × 600 CSS pixels of `ratio` device pixels each.
    pub fn start_with(engine: Engine, ratio: u32) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let log_path = home.path().join("driver.log");
        let log = File::create(&log_path)?;
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut driver = Command::new(engine.driver()?);
        driver.arg(format!("--port={}", address.port())).stdout(log.try_clone()?).stderr(log);
        let screen = engine.isolate(&mut driver, home.path())?;

        let mut capabilities = engine.capabilities()?;
        match engine {
            Engine::Chromium => capabilities["goog:loggingPrefs"] = json!({ "browser": "ALL" }),
            Engine::Firefox => {
                let preferences = &mut capabilities[engine.options_key()]["prefs"];
                preferences["layout.css.devPixelsPerPx"] = ratio.to_string().into();
                // Its default port would collide with that of another test's Firefox.
                driver.arg("--websocket-port=0");
            }
            Engine::WebKit => _ = driver.env("GDK_SCALE", ratio.to_string()),
        }
        let driver = Process::start(&mut driver)?;
        until(|| Ok(TcpStream::connect(address)?), |_| true).context("the driver is silent")?;

        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let mut browser = Self {
            engine,
            agent: config.build().into(),
            session: format!("http://{address}/session"),
            log: File::open(log_path)?.into(),
            corner: Cell::default(),
            ratio,
            _driver: driver,
            screen,
            _home: home,
        };
        let session =
            browser.post("", json!({ "capabilities": { "alwaysMatch": capabilities } }))?;
        browser.session += &format!("/{}", session["sessionId"].as_str().context("no session")?);
        browser.resize((800, 600), ratio.into())?;
        browser.find_page_on_screen()?;
        // What a browser says while it starts is no page's fault.
        browser.errors()?;
        Ok(browser)
    }

    /// Paints the page magenta to see where the window's toolbars end.
    fn find_page_on_screen(&self) -> Result<()> {
        let Some(screen) = &self.screen else {
            return Ok(());
        };
        self.open("data:text/html,<body style='background: magenta'>")?;
        // The window may be half painted, so the whole page must be there.
        let size = ((800 * self.ratio) as u16, (600 * self.ratio) as u16);
        let corner = || {
            let picture = screen_picture(screen, (0, 0), (400, 400))?;
            let mut pixels = picture.enumerate_pixels();
            let first = pixels.find(|(_, _, pixel)| pixel.0 == MAGENTA);
            let (x, y, _) = first.context("the page is not on the screen")?;
            let (x, y) = (x as i16, y as i16);
            // The page's size is rounded to whole CSS pixels.
            let rounding = self.ratio as i16;
            let last = (x + size.0 as i16 - rounding, y + size.1 as i16 - rounding);
            ensure!(screen_picture(screen, last, (1, 1))?[(0, 0)].0 == MAGENTA, "half painted");
            Ok((x, y))
        };
        self.corner.set(until(corner, |_| true)?);
        Ok(())
    }

    pub fn open(&self, url: &str) -> Result<()> {
        // By way of a blank page, because a new fragment alone reloads nothing.
        self.post("/url", json!({ "url": "about:blank" }))?;
        self.post("/url", json!({ "url": url })).map(drop)
    }

    /// Runs the body of a function in the page, and awaits what it returns.
    pub fn run(&self, script: &str) -> Result<Value> {
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Sends a command of the DevTools protocol, which only Chromium has.
    pub fn devtools(&self, command: &str, parameters: Value) -> Result<Value> {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    /// Sets the page's size in CSS pixels. Only Chromium can change the `ratio` as it runs.
    pub fn resize(&self, (width, height): (u32, u32), ratio: f64) -> Result<()> {
        if self.engine == Engine::Chromium {
            let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": ratio, "mobile": false });
            return self.devtools("Emulation.setDeviceMetricsOverride", metrics).map(drop);
        }
        ensure!(ratio == f64::from(self.ratio), "{:?} keeps its first pixel ratio", self.engine);
        // WebDriver sets the size of the whole window, toolbars included.
        let window = format!(
            "return {{ x: 0, y: 0, width: {width} + outerWidth - innerWidth,
                       height: {height} + outerHeight - innerHeight }}"
        );
        let resized = || {
            self.post("/window/rect", self.run(&window)?)?;
            self.run("return [innerWidth, innerHeight]")
        };
        until_equal(resized, json!([width, height]))
    }

    /// Runs xdotool with the pointer at `(x, y)` of the page: real input, not in Chromium.
    pub fn xdotool(&self, (x, y): (i16, i16), script: &str) -> Result<()> {
        let screen = self.screen.as_ref().context("headless Chromium has no screen")?;
        let (left, top) = self.corner.get();
        screen.xdotool(&format!("mousemove {} {} {script}", left + x, top + y))
    }

    /// Makes Chromium an upright phone with a touch screen, of 390 × 760 CSS pixels.
    pub fn become_phone(&self) -> Result<()> {
        let metrics =
            json!({ "width": 390, "height": 760, "deviceScaleFactor": 1, "mobile": true });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics)?;
        self.devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": true })).map(drop)
    }

    /// Chooses `files` in the page's file input, as its dialog would.
    pub fn choose_files(&self, files: &[&Path]) -> Result<()> {
        let selector = json!({ "using": "css selector", "value": "input[type=file]" });
        let input = self.post("/element", selector)?;
        let id = input.as_object().and_then(|input| input.values().next()?.as_str());
        let paths: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
        let command = format!("/element/{}/value", id.context("no file input")?);
        self.post(&command, json!({ "text": paths.join("\n") })).map(drop)
    }

    /// Performs WebDriver `actions` with a "pointer", "key" or "wheel".
    pub fn act(&self, device: &str, actions: Value) -> Result<()> {
        let source = json!({ "type": device, "id": device, "actions": actions });
        self.post("/actions", json!({ "actions": [source] })).map(drop)
    }

    /// Drags with mouse button 0 (left) or 2 (right).
    pub fn drag(&self, button: u8, from: (i32, i32), to: (i32, i32)) -> Result<()> {
        let actions = json!([
            { "type": "pointerMove", "x": from.0, "y": from.1 },
            { "type": "pointerDown", "button": button },
            { "type": "pointerMove", "x": to.0, "y": to.1 },
            { "type": "pointerUp", "button": button },
        ]);
        self.act("pointer", actions)
    }

    /// Puts fingers down at `from`, moves them to `to`, and lifts them. Only in Chromium.
    pub fn touch(&self, from: &[(i32, i32)], to: &[(i32, i32)]) -> Result<()> {
        for (kind, fingers) in [("touchStart", from), ("touchMove", to), ("touchEnd", &[])] {
            let point = |(id, (x, y))| json!({ "id": id, "x": x, "y": y });
            let points: Vec<Value> = fingers.iter().copied().enumerate().map(point).collect();
            self.devtools(
                "Input.dispatchTouchEvent",
                json!({ "type": kind, "touchPoints": points }),
            )?;
        }
        Ok(())
    }

    /// The page's errors, WebGL's included, since this was last called.
    pub fn errors(&self) -> Result<Vec<String>> {
        match self.engine {
            Engine::Chromium => self.logged_errors(),
            Engine::Firefox => self.printed_errors(),
            Engine::WebKit => self.errors_on_the_page(),
        }
    }

    /// Chromium's driver keeps the console, where WebGL's errors are warnings.
    fn logged_errors(&self) -> Result<Vec<String>> {
        let log = self.post("/se/log", json!({ "type": "browser" }))?;
        let error = |entry: &Value| {
            let text = entry["message"].as_str()?;
            (entry["level"] == "SEVERE" || text.contains("INVALID_")).then(|| text.to_owned())
        };
        Ok(log.as_array().into_iter().flatten().filter_map(error).collect())
    }

    /// Firefox prints the console among its own messages.
    fn printed_errors(&self) -> Result<Vec<String>> {
        let mut log = Vec::new();
        self.log.borrow_mut().read_to_end(&mut log)?;
        let marks = ["console.error: \"", "JavaScript error: http:", "WebGL warning"];
        // It also warns when it clears a new texture or filters a shadow map. Neither is a mistake.
        let remarks = ["lazy initialization", "This may be slow", "Depth texture comparison"];
        let has = |line: &str, texts: &[&str]| texts.iter().any(|text| line.contains(text));
        let is_error = |line: &&str| has(line, &marks) && !has(line, &remarks);
        Ok(String::from_utf8_lossy(&log).lines().filter(is_error).map(Into::into).collect())
    }

    /// WebKit's driver gives no console, so this asks the banners and the contexts.
    fn errors_on_the_page(&self) -> Result<Vec<String>> {
        let errors = self.run(
            "const errors = [];
             for (const banner of document.querySelectorAll('.mini3d-error:not([data-seen])')) {
                 banner.dataset.seen = true;
                 errors.push(banner.textContent);
             }
             for (const canvas of document.querySelectorAll('canvas[width]')) {
                 const gl = canvas.getContext('webgl2');
                 const code = gl?.getError();
                 if (code && code != gl.CONTEXT_LOST_WEBGL) errors.push(`WebGL error ${code}`);
             }
             return errors",
        )?;
        Ok(serde_json::from_value(errors)?)
    }

    /// Waits for a message on the page, and checks that it is plain text and in the console too.
    pub fn banner(&self) -> Result<String> {
        let script = "const banner = document.querySelector('.mini3d-error');
                      return banner.checkVisibility() && !banner.children.length && banner.innerText";
        let text = until(|| self.run(script), Value::is_string)?;
        let text = text.as_str().unwrap_or_default();
        let (errors, start) = (self.errors()?, &text[..12]);
        ensure!(errors.iter().any(|error| error.contains(start)), "{errors:?} lacks {text}");
        Ok(text.into())
    }

    fn post(&self, path: &str, body: Value) -> Result<Value> {
        let mut response =
            self.agent.post(format!("{}{path}", self.session)).send(body.to_string())?;
        let mut answer: Value = serde_json::from_str(&response.body_mut().read_to_string()?)?;
        ensure!(response.status().is_success(), "{path}: {}", answer["value"]["message"]);
        Ok(answer["value"].take())
    }
}

impl Probe for Browser {
    fn title(&self) -> Result<String> {
        Ok(self.run("return document.title")?.as_str().unwrap_or_default().into())
    }

    /// The page as the user sees it. WebDriver's own screenshot would paint the page afresh.
    fn picture(&self) -> Result<RgbaImage> {
        if let Some(screen) = &self.screen {
            let size = "return [innerWidth, innerHeight].map(length => length * devicePixelRatio)";
            let size = serde_json::from_value(self.run(size)?)?;
            return screen_picture(screen, self.corner.get(), size);
        }
        let shot = self.devtools("Page.captureScreenshot", json!({ "optimizeForSpeed": true }))?;
        let png = BASE64_STANDARD.decode(shot["data"].as_str().context("no screenshot")?)?;
        Ok(image::load_from_memory(&png)?.into())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session is what closes the browser.
        _ = self.agent.delete(&self.session).call();
    }
}
