//! Chromium, driven through chromedriver.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use base64::prelude::*;
use image::RgbaImage;
use serde_json::{Value, json};

use super::{Probe, Process, until};

pub struct Browser {
    agent: ureq::Agent,
    session: String,
    _driver: Process,
}

impl Browser {
    /// Starts a browser with the flags in `webdriver.json`, and a page of 800 × 600.
    pub fn start() -> Result<Self> {
        let program = std::env::var_os("CHROMEDRIVER").unwrap_or_else(|| "chromedriver".into());
        let driver = Command::new(program).arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver =
            Process(driver.context("cannot start chromedriver (Debian: chromium-driver)")?);
        let lines = BufReader::new(driver.0.stdout.as_mut().context("no output")?).lines();
        let port = lines
            .map_while(Result::ok)
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")))
            .context("chromedriver did not start")?;

        let mut capabilities: Value =
            serde_json::from_str(include_str!("../../../webdriver.json"))?;
        capabilities["goog:loggingPrefs"] = json!({ "browser": "ALL" });
        if xtask::setup::is_root() {
            let flags = capabilities["goog:chromeOptions"]["args"].as_array_mut();
            flags.context("webdriver.json has no args")?.push("--no-sandbox".into());
        }
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let mut browser = Self {
            agent: config.build().into(),
            session: format!("http://127.0.0.1:{port}/session"),
            _driver: driver,
        };
        let session =
            browser.post("", json!({ "capabilities": { "alwaysMatch": capabilities } }))?;
        browser.session += &format!("/{}", session["sessionId"].as_str().context("no session")?);
        browser.resize((800, 600), 1.0)?;
        Ok(browser)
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

    /// Sends a command of the DevTools protocol.
    pub fn devtools(&self, command: &str, parameters: Value) -> Result<Value> {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    pub fn resize(&self, (width, height): (u32, u32), ratio: f64) -> Result<()> {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": ratio, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics).map(drop)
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

    /// Puts fingers down at `from`, moves them to `to`, and lifts them.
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

    /// The errors in the console since this was last called. WebGL logs its own as warnings.
    pub fn errors(&self) -> Result<Vec<String>> {
        let log = self.post("/se/log", json!({ "type": "browser" }))?;
        let error = |entry: &Value| {
            let text = entry["message"].as_str()?;
            (entry["level"] == "SEVERE" || text.contains("INVALID_")).then(|| text.to_owned())
        };
        Ok(log.as_array().into_iter().flatten().filter_map(error).collect())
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

    /// The page as the user sees it.
    fn picture(&self) -> Result<RgbaImage> {
        let shot = self.devtools("Page.captureScreenshot", json!({ "optimizeForSpeed": true }))?;
        let png = BASE64_STANDARD.decode(shot["data"].as_str().context("no screenshot")?)?;
        Ok(image::load_from_memory(&png)?.into())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session is what closes Chromium.
        _ = self.agent.delete(&self.session).call();
    }
}
