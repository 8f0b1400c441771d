//! Works through the files on several threads, and reports on them in order.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use mini3d::prelude::*;
use mini3d::{Environment, Progress};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::jobs::Job;
use super::{picture, summary};
use crate::settings::Settings;
use crate::subject::Subject;

/// Each worker holds one model in memory, and compiles the shaders for itself.
const MAX_WORKERS: usize = 4;

/// Returns whether every job succeeded.
pub fn run(jobs: &[Job], arguments: &Arguments) -> Result<bool> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let next_job = AtomicUsize::new(0);
    let (sender, outcomes) = mpsc::channel();
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..cores.min(MAX_WORKERS).min(jobs.len()) {
            let (sender, next_job) = (sender.clone(), &next_job);
            workers.push(scope.spawn(move || work(jobs, next_job, arguments, sender)));
        }
        // The outcomes end when every sender is gone.
        drop(sender);

        let all_succeeded = report_in_order(jobs, outcomes, arguments.json)?;
        for worker in workers {
            worker.join().map_err(|_| "a worker stopped unexpectedly")??;
        }
        Ok(all_succeeded)
    })
}

/// Takes jobs until none is left, and sends the outcome of each with its index.
fn work(
    jobs: &[Job],
    next_job: &AtomicUsize,
    arguments: &Arguments,
    outcomes: mpsc::Sender<(usize, Result<Value>)>,
) -> Result<()> {
    let renderer = match arguments.screenshot {
        Some(_) => Some(Renderer::new(arguments)?),
        None => None,
    };
    loop {
        let index = next_job.fetch_add(1, Ordering::Relaxed);
        let Some(job) = jobs.get(index) else { return Ok(()) };
        let outcome = match &renderer {
            Some(renderer) => renderer.screenshot(job, arguments),
            None => summary::of_file(&job.input),
        };
        if outcomes.send((index, outcome)).is_err() {
            // Reporting has failed, so further work would be lost.
            return Ok(());
        }
    }
}

/// One worker's context and light.
struct Renderer {
    gl: Context,
    light: Light,
}

impl Renderer {
    fn new(arguments: &Arguments) -> Result<Self> {
        let gl = Context::headless(1, 1)?;
        let mut settings = Settings::default();
        if let Some(path) = &arguments.environment {
            settings.set_panorama(block_on(Environment::load(&gl, &Assets::default(), path))?);
        }
        Ok(Self { gl, light: settings.light() })
    }

    fn screenshot(&self, job: &Job, arguments: &Arguments) -> Result<Value> {
        let output = job.output.as_ref().ok_or("the picture has no name")?;
        picture::check_free(output)?;
        let loading = Subject::load(self.gl.clone(), job.input.clone(), Progress::default());
        let mut subject = block_on(loading)?;
        subject.set_light(self.light.clone());
        picture::save(picture::take(&subject, arguments)?, output)?;

        let mut summary = summary::of_subject(&subject);
        summary["screenshot"] = output.path.to_string_lossy().into();
        Ok(summary)
    }
}

fn report_in_order(
    jobs: &[Job],
    outcomes: mpsc::Receiver<(usize, Result<Value>)>,
    prints_json: bool,
) -> Result<bool> {
    // The outcomes that arrived before an earlier job's.
    let mut waiting = HashMap::new();
    let mut reported = 0;
    let mut all_succeeded = true;
    for (index, outcome) in outcomes {
        waiting.insert(index, outcome);
        while let Some(outcome) = waiting.remove(&reported) {
            all_succeeded &= outcome.is_ok();
            report(&jobs[reported], outcome, prints_json)?;
            reported += 1;
        }
    }
    Ok(all_succeeded)
}

fn report(job: &Job, outcome: Result<Value>, prints_json: bool) -> io::Result<()> {
    let file = job.input.to_string_lossy();
    let mut summary = outcome.unwrap_or_else(|error| {
        let message = error.to_string();
        if message.contains(&*file) {
            eprintln!("error: {message}");
        } else {
            eprintln!("error: {file}: {message}");
        }
        json!({ "error": message })
    });
    for warning in summary["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        eprintln!("warning: {warning}");
    }
    if prints_json {
        summary["file"] = file.into();
        writeln!(io::stdout(), "{summary}")?;
    }
    Ok(())
}
