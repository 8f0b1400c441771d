//! A mistake in a shader, before its file is named and its line quoted.

/// A line in one of a [`Source`](super::Source)'s files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: u16,
    /// Counted from 1. Generated code is on line 0.
    pub line: u32,
}

pub struct Fault {
    pub place: Place,
    pub message: String,
    /// The shader may be valid, but it is too large.
    pub past_limit: bool,
}

pub type Parsed<T = ()> = Result<T, Box<Fault>>;

impl Place {
    #[cold]
    pub fn fault(self, message: std::fmt::Arguments) -> Box<Fault> {
        Box::new(Fault { place: self, message: message.to_string(), past_limit: false })
    }

    /// Refuses a `count` of `what` that is over `limit`.
    pub fn within(self, count: usize, limit: usize, what: &str) -> Parsed {
        if count <= limit {
            return Ok(());
        }
        let mut fault = self.fault(format_args!("past the limit of {limit} {what}"));
        fault.past_limit = true;
        Err(fault)
    }
}

/// Returns early with a [`Fault`] at a [`Place`].
macro_rules! reject {
    ($place:expr, $($message:tt)+) => {
        return Err($place.fault(format_args!($($message)+)))
    };
}
pub(super) use reject;
