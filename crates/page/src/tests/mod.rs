//! The page layer on a fake engine, for what is slow or hard to bring about in a browser.

mod fake;
mod pipeline;
mod settling;
