//! How a frame's way from one document to the next changes its tab's state.

use std::time::Instant;

use super::{Failure, Load, RequestKind, Stage, Tab};
use crate::FrameId;

impl Tab {
    pub(crate) fn stage(&self, frame: &FrameId) -> Option<Stage> {
        self.loads.get(frame).map(|load| load.stage)
    }

    pub(crate) fn enter(&mut self, frame: FrameId, stage: Stage, url: &str) {
        self.loads.insert(frame, Load { url: url.to_owned(), stage, since: Instant::now() });
    }

    /// The frame has a new document.
    pub(crate) fn commit(&mut self, frame: FrameId, url: &str) {
        if frame.is_top() {
            self.loads.clear();
            url.clone_into(&mut self.url);
            self.committed = Some(Instant::now());
            self.chooser = None;
        }
        self.orphan_requests(
            |owner, kind| if *owner == frame { kind != RequestKind::Document } else { frame.is_top() },
        );
        self.enter(frame, Stage::Loading, url);
    }

    /// The frame has a new address, and the same document.
    pub(crate) fn move_within(&mut self, frame: &FrameId, url: &str) {
        if frame.is_top() {
            url.clone_into(&mut self.url);
        }
        if self.stage(frame) == Some(Stage::Asked) {
            self.loads.remove(frame);
        }
    }

    pub(crate) fn remove_frame(&mut self, frame: &FrameId) {
        self.loads.remove(frame);
        self.orphan_requests(|owner, _| owner == frame);
    }

    /// Browsers report no end for the requests of a document that has gone.
    fn orphan_requests(&mut self, orphaned: impl Fn(&FrameId, RequestKind) -> bool) {
        for request in self.requests.entries_mut() {
            if request.ended.is_none() && orphaned(&request.frame, request.kind) {
                request.ended = Some(Instant::now());
                request.failure = Some(Failure::Cancelled);
            }
        }
    }
}
