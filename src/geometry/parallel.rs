//! Sharing work between threads. With one thread none is started, so this runs in a browser too.

use std::sync::Mutex;
use std::thread;

/// Runs `work` on this thread and on `threads - 1` others, or as many as can be started.
pub(crate) fn run(threads: usize, work: impl Fn() + Sync) {
    if threads <= 1 {
        return work();
    }
    thread::scope(|scope| {
        for _ in 1..threads {
            _ = thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Calls `work` with every job, on up to `threads` threads and in any order.
pub(crate) fn for_each<T>(
    threads: usize,
    jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    let jobs = Mutex::new(jobs);
    // The lock is released before the job is worked on.
    let next_job = || jobs.lock().ok()?.next();
    run(threads, || {
        while let Some(job) = next_job() {
            work(job);
        }
    });
}
