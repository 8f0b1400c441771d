//! Parsing blocks on several threads.

use std::sync::{Mutex, mpsc};

use super::blocks::Blocks;
use super::chunk::Chunk;
use super::mesher::Mesher;
use crate::asset::Progress;
use crate::error::Result;
use crate::geometry::parallel;

/// Parses all remaining blocks at the same time, and feeds them to `mesher` in the file's order.
///
/// The mesher is a baton: whoever reads a block gets it from whoever read the one before, adds
/// its own chunk while that is still in its cache, and hands it on. An error travels the same way.
pub(super) fn feed(
    threads: usize,
    blocks: &mut Blocks,
    mesher: &mut Mesher,
    progress: &Progress,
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
            progress.set(turn.0.fraction_read());
            drop(turn);

            let parsed = block.map(|block| chunk.parse(block));
            let Ok(baton) = before.recv() else { return };
            let baton = baton.and_then(|mesher| mesher.add(parsed, &mut chunk).map(|()| mesher));
            let failed = baton.is_err();
            _ = after.send(baton);
            if failed {
                return;
            }
        }
    });
    // A thread that panicked has already made `run` panic, so the baton is there.
    let last = queue.into_inner().ok().and_then(|(_, last)| last.recv().ok());
    last.map_or(Ok(()), |baton| baton.map(drop))
}
