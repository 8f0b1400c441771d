//! The one error type.

use std::path::PathBuf;
use std::{fmt, io};

/// The result of anything in mini3d that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where, and how to repair it.
///
/// `Debug` prints the same readable text as `Display`, because that is what `main` shows.
/// I/O and image errors and strings convert with `?`; wrap any other error with [`Error::other`].
///
/// ```
/// fn parse(text: &str) -> mini3d::Result<u32> {
///     text.parse().map_err(mini3d::Error::other)
/// }
/// assert_eq!(format!("{:?}", parse("x").unwrap_err()), "invalid digit found in string");
/// ```
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No window, canvas or GL context could be had, or a context was used wrongly.
    #[error("{0}")]
    Context(String),
    /// A shader did not compile or link. The text names the file and line and quotes the line.
    #[error("{0}")]
    Shader(String),
    /// The shader declares no uniform of that name.
    #[error("{0}")]
    UnknownUniform(String),
    /// A uniform was given a value of another type, or too many values.
    #[error("{0}")]
    UniformType(String),
    /// A draw needs a matrix, a sampler or a uniform block that was never set.
    #[error("{0}")]
    UnsetUniform(String),
    /// A buffer is too short for its uniform block.
    #[error("{0}")]
    Uniform(String),
    /// The shader declares no attribute of that name.
    #[error("{0}")]
    UnknownAttribute(String),
    /// The shader reads an attribute that the mesh lacks.
    #[error("{0}")]
    MissingAttribute(String),
    /// An attribute's data or constant does not fit its type in the shader.
    #[error("{0}")]
    AttributeType(String),
    /// An index names a vertex that the mesh lacks.
    #[error("{0}")]
    IndexOutOfRange(String),
    /// A mesh was drawn without `upload` since it last changed.
    #[error("{0}")]
    NotUploaded(String),
    /// Vertices or indices do not fit their format or each other.
    #[error("{0}")]
    Mesh(String),
    /// A draw or a blit would read the texture or buffer that it writes to.
    #[error("{0}")]
    FeedbackLoop(String),
    /// A buffer was written or read out of bounds.
    #[error("{0}")]
    Buffer(String),
    /// Pixels or options do not fit a texture.
    #[error("{0}")]
    Texture(String),
    /// A render target is incomplete, or does not fit what was asked of it.
    #[error("{0}")]
    Target(String),
    /// The parts of a draw do not fit together.
    #[error("{0}")]
    Draw(String),
    /// A height map or a terrain's options cannot be used.
    #[error("{0}")]
    Terrain(String),
    /// This device lacks a feature.
    #[error("{0}")]
    Unsupported(String),
    /// Input is past a stated limit of the library or the device.
    #[error("{0}")]
    Limit(String),
    /// A file could not be read, fetched or written.
    #[error("{}: {source}", path.display())]
    File {
        /// The path or URL that was tried.
        path: PathBuf,
        /// Why it failed.
        source: io::Error,
    },
    /// A model file could not be understood.
    #[error("{file}{}: {cause}", if *line == 0 { String::new() } else { format!(":{line}") })]
    Parse {
        /// The file's name.
        file: String,
        /// The line, counted from 1. It is 0 where no line applies.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// An image could not be decoded or encoded.
    #[error("Bad image: {0}")]
    Image(#[from] image::ImageError),
    /// The program's own I/O failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The program's own error.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps the program's own error or message.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::other(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::other(message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Returns early with a variant of [`Error`] that holds a formatted message.
macro_rules! fail {
    ($variant:ident, $($message:tt)+) => {
        return Err($crate::Error::$variant(format!($($message)+)))
    };
}
pub(crate) use fail;
