//! Tells a slow machine from a stuck page.

use std::time::{Duration, Instant};

const SAMPLE: Duration = Duration::from_millis(60);
/// Between two looks at the clock, a longer time than this was spent waiting for a processor.
const PAUSE: Duration = Duration::from_millis(1);

/// Whether a thread that wants to run gets a processor less than half of the time.
pub(crate) async fn is_overloaded() -> bool {
    let waited = || {
        let start = Instant::now();
        let (mut last, mut waited) = (start, Duration::ZERO);
        while last < start + SAMPLE {
            let now = Instant::now();
            waited += Some(now - last).filter(|step| *step > PAUSE).unwrap_or_default();
            last = now;
        }
        waited
    };
    tokio::task::spawn_blocking(waited).await.is_ok_and(|waited| waited > SAMPLE / 2)
}
