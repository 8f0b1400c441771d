//! The arguments. Their doc comments are the text of `--help`.

use std::path::PathBuf;

use crate::settings::Up;

const MAX_SIDE: u32 = 8192;

/// Shows glTF, OBJ, STL and PLY models and height maps, or makes thumbnails with no display.
#[derive(clap::Parser)]
#[command(version)]
pub struct Arguments {
    /// Models, height maps, or folders to search for models
    pub files: Vec<PathBuf>,

    /// Open no window, and save a picture: OUT.png or OUT.jpg for one file, or else a folder
    #[arg(long, value_name = "OUT", requires = "files")]
    pub screenshot: Option<PathBuf>,

    /// Open no window, and print one line of JSON about each file
    #[arg(long, requires = "files")]
    pub json: bool,

    /// The picture's size in pixels, as WIDTHxHEIGHT or one side of a square
    #[arg(long, default_value = "512", value_parser = parse_size, requires = "screenshot")]
    pub size: (u32, u32),

    /// Leave the picture's background transparent
    #[arg(long, requires = "screenshot")]
    pub transparent: bool,

    /// The camera's angle around the model in degrees: 0 is on the +Z side, and 90 on the +X side
    #[arg(long, value_parser = parse_angle, allow_negative_numbers = true, requires = "screenshot")]
    pub yaw: Option<f32>,

    /// The camera's angle above the horizon, in degrees
    #[arg(long, value_parser = parse_angle, allow_negative_numbers = true, requires = "screenshot")]
    pub pitch: Option<f32>,

    /// Replace pictures that are already in the output folder
    #[arg(long, requires = "screenshot")]
    pub overwrite: bool,

    /// The axis that points up in the models
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub up: Up,

    /// An equirectangular panorama to light with, such as an .hdr file
    #[arg(long, value_name = "IMAGE")]
    pub environment: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = side(width).zip(side(height));
    size.ok_or(format!("give a size such as 800x600, with sides from 1 to {MAX_SIDE}"))
}

/// From degrees to radians.
fn parse_angle(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse::<f32>().ok().filter(|degrees| degrees.is_finite());
    degrees.map(f32::to_radians).ok_or("give a number of degrees")
}
