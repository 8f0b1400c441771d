//! Parsing blocks on several threads.

use std::sync::{Mutex, mpsc};

use super::mesh::Mesher;
use super::parse::{Blocks, Chunk};
use crate::asset::job::Job;
use crate::error::Result;
use crate::geometry::parallel;

/// Parses all remaining blocks at the same time, and feeds them to `mesher` in the file's order.
///
/// The thread that parsed a block receives the mesher from the thread that had the block before, adds
/// its chunk while that is still in its cache, and sends the mesher on. So it does with an error.
pub(super) fn feed(
    threads: usize,
    blocks: &mut Blocks,
    mesher: &mut Mesher,
    job: &Job,
) -> Result<()> {
    let (start, first) = mpsc::sync_channel::<Result<&mut Mesher>>(1);
    _ = start.send(Ok(mesher));
    let queue = Mutex::new((blocks, first));
    parallel::run(threads, || {
        let (mut buffer, mut chunk) = (Vec::new(), Chunk::default());
        while let Some(mut turn) = queue.lock().ok().filter(|turn| !turn.0.is_finished()) {
            let (after, next) = mpsc::sync_channel(1);
            let before = std::mem::replace(&mut turn.1, next);
            let block = turn.0.next(&mut buffer);
            job.options.progress.set(turn.0.fraction_read());
            drop(turn);

            let parsed = block.map(|block| chunk.parse(block));
            let Ok(mesher) = before.recv() else { return };
            let mesher = mesher.and_then(|mesher| {
                job.check_cancelled()?;
                mesher.add(parsed, &mut chunk)?;
                Ok(mesher)
            });
            let failed = mesher.is_err();
            _ = after.send(mesher);
            if failed {
                return;
            }
        }
    });
    // A thread that panicked has already made `run` panic, so the mesher is there.
    let last = queue.into_inner().ok().and_then(|(_, last)| last.recv().ok());
    last.map_or(Ok(()), |mesher| mesher.map(drop))
}
