//! A mistake in a shader, before its file is named and its line quoted.

use super::limits;

/// A line in one of a [`Source`](super::Source)'s files. Generated code is at the default place.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place(u32);

const LINE_BITS: u32 = 21;
const _: () = assert!(limits::SOURCE_BYTES + 2 < 1 << LINE_BITS);
const _: () = assert!(limits::INCLUDES < 1 << (32 - LINE_BITS));

pub struct Fault {
    pub place: Place,
    pub message: String,
    /// The shader may be valid, but it is too large.
    pub past_limit: bool,
}

pub type Parsed<T = ()> = Result<T, Box<Fault>>;

impl Place {
    pub fn first_line(file: usize) -> Self {
        Self((file as u32) << LINE_BITS | 1)
    }

    pub fn advance(&mut self) {
        self.0 += 1;
    }

    pub fn file(self) -> usize {
        (self.0 >> LINE_BITS) as usize
    }

    /// Counted from 1.
    pub fn line(self) -> usize {
        self.0 as usize % (1 << LINE_BITS)
    }

    #[cold]
    #[inline(never)]
    pub fn fault(self, message: std::fmt::Arguments) -> Box<Fault> {
        Box::new(Fault { place: self, message: std::fmt::format(message), past_limit: false })
    }

    /// Refuses a `count` of `what` that is over `limit`.
    #[inline(never)]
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
