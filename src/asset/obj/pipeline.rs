//! Parsing blocks on several threads.
//!
//! Blocks can be parsed in any order, but the mesher must get them in the file's order. So there is
//! a channel from each block to the next. The thread that has parsed a block waits to receive the
//! mesher, adds the block while that is still in its cache, and sends the mesher on. After an
//! error, the error is sent on in its place.

use std::mem;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};

use super::mesh::Mesher;
use super::parse::{Blocks, ParsedBlock};
use crate::asset::job::Job;
use crate::error::Result;
use crate::geometry::parallel;

/// What the threads take their work from.
struct Queue<'a, 'file> {
    blocks: &'a mut Blocks<'file>,
    /// Yields the mesher once it has all the blocks that have been taken so far.
    after_last_taken: Receiver<Result<&'a mut Mesher>>,
}

/// Parses all remaining blocks, and adds them to `mesher`.
pub(super) fn parse_in_parallel(
    threads: usize,
    blocks: &mut Blocks,
    mesher: &mut Mesher,
    job: &Job,
) -> Result<()> {
    let (to_first_block, after_last_taken) = sync_channel(1);
    _ = to_first_block.send(Ok(mesher));
    let queue = Mutex::new(Queue { blocks, after_last_taken });
    parallel::run(threads, || parse_until_finished(&queue, job));

    // Neither of these can fail, because a thread's panic has already made `run` panic.
    let Ok(queue) = queue.into_inner() else { return Ok(()) };
    let Ok(result) = queue.after_last_taken.recv() else { return Ok(()) };
    result.map(drop)
}

/// The work of one thread.
fn parse_until_finished(queue: &Mutex<Queue>, job: &Job) {
    let mut buffer = Vec::new();
    let mut parsed = ParsedBlock::default();
    while let Ok(mut queue) = queue.lock() {
        if queue.blocks.is_finished() {
            return;
        }
        let (to_next_block, after_this_block) = sync_channel(1);
        let from_previous_block = mem::replace(&mut queue.after_last_taken, after_this_block);
        let block = queue.blocks.next(&mut buffer);
        job.options.progress.set(queue.blocks.fraction_read());
        drop(queue);

        if let Ok(text) = block {
            parsed.parse(text);
        }
        let Ok(received) = from_previous_block.recv() else { return };
        let result = received.and_then(|mesher| {
            job.check_cancelled()?;
            block.map_err(|error| mesher.unreadable(error))?;
            mesher.add(&mut parsed)?;
            Ok(mesher)
        });
        let has_failed = result.is_err();
        _ = to_next_block.send(result);
        if has_failed {
            return;
        }
    }
}
