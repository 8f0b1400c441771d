//! The command line: a window, or pictures and descriptions of files with no window.

mod arguments;
mod batch;
mod jobs;
mod picture;
mod summary;

use std::process::ExitCode;

use clap::Parser;
use mini3d::Result;

use crate::window;
use arguments::Arguments;

pub fn run() -> ExitCode {
    match run_with(Arguments::parse()) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("mini3d-view: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run_with(arguments: Arguments) -> Result<ExitCode> {
    let inputs = jobs::find_inputs(&arguments.files);
    let mut all_succeeded = inputs.problems.is_empty();
    for problem in &inputs.problems {
        eprintln!("mini3d-view: {problem}");
    }
    if arguments.json || arguments.screenshot.is_some() {
        all_succeeded &= batch::run(&jobs::plan(inputs.files, &arguments)?, &arguments)?;
    } else {
        let paths = inputs.files.into_iter().map(|input| input.path).collect();
        window::open(paths, arguments.environment, arguments.up)?;
    }
    Ok(if all_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
