//! Which session and script context serves each tab and frame, and what new ones are to be set up with.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tokio::sync::oneshot;

use super::{input::Devices, network};
use crate::{Emulation, Error, FrameId, Result, Size, TabId, World, connection::SessionId};

#[derive(Default)]
pub(super) struct Routes {
    pub tabs: HashMap<TabId, TabRoute>,
    pub sessions: HashMap<SessionId, SessionRoute>,
    pub viewport: Option<Size>,
    pub emulation: Emulation,
    /// Every request waits for the mocks.
    pub intercepting: bool,
    /// Set when the browser is the person's own.
    pub guest: Option<Guest>,
}

pub(super) struct TabRoute {
    pub session: SessionId,
    /// The session that serves each child frame.
    pub frames: HashMap<FrameId, SessionId>,
    /// The session and node of the file input whose chooser is open.
    pub chooser: Option<(SessionId, Value)>,
    pub requests: network::Routes,
    pub devices: Devices,
    pub preloads_isolated: bool,
    /// Gets the event that has a trace's stream.
    pub trace_end: Option<oneshot::Sender<Value>>,
}

pub(super) struct SessionRoute {
    pub tab: TabId,
    /// Unique context ids: the plain numbers come round again in a new process.
    pub contexts: HashMap<(FrameId, World), String>,
    pub crashed: bool,
}

impl Routes {
    pub fn tab(&mut self, tab: &TabId) -> Result<&mut TabRoute> {
        self.tabs.get_mut(tab).ok_or(Error::TabGone)
    }

    pub fn session(&mut self, frame: &FrameId) -> Result<SessionId> {
        let tab = self.tab(&frame.tab)?;
        let id = if frame.is_top() { &tab.session } else { tab.frames.get(frame).ok_or(Error::DocumentGone)? }.clone();
        match self.sessions.get(&id) {
            Some(session) if session.crashed => Err(Error::Crashed),
            Some(_) => Ok(id),
            None => Err(Error::DocumentGone),
        }
    }

    /// Each, with whether it is a tab's own.
    pub fn all_sessions(&self) -> Vec<(SessionId, bool)> {
        let is_top = |id| self.tabs.values().any(|route| route.session == id);
        self.sessions.keys().map(|id| (id.clone(), is_top(id.clone()))).collect()
    }

    /// Whether a frame is one of ours, rather than in a tab where the person works.
    pub fn has_frame(&self, id: &str) -> bool {
        let within = |(tab, route): (&TabId, &TabRoute)| {
            *tab.0 == *id || route.frames.keys().any(|frame| frame.child.as_deref() == Some(id))
        };
        self.guest.as_ref().is_none_or(|guest| guest.owns(id)) || self.tabs.iter().any(within)
    }

    pub fn context(&self, session: &str, frame: &FrameId, world: World) -> Option<String> {
        self.sessions.get(session)?.contexts.get(&(frame.clone(), world)).cloned()
    }
}

#[derive(Default)]
pub(super) struct Guest {
    /// The tabs that we opened, or that a tab opened while we were attached to it.
    pub own: HashSet<TabId>,
    /// The tabs that we have asked to attach to.
    pub awaited: HashSet<TabId>,
}

impl Guest {
    /// Whether to keep a session that the browser offers: one that we asked for, or for a popup of an attached tab.
    pub fn welcomes(&mut self, tab: &TabId, new_popup: bool) -> bool {
        self.awaited.remove(tab) || (new_popup && self.own.insert(tab.clone()))
    }

    pub fn owns(&self, tab: &str) -> bool {
        self.own.contains(&TabId(tab.into()))
    }
}
