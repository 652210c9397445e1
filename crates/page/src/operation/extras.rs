//! The arguments of the operations behind `--caps`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Expect;
use crate::Target;

/// What is not given stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Emulate {
    pub device: Option<String>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub color_scheme: Option<String>,
    /// Latitude and longitude.
    pub location: Option<String>,
    pub offline: Option<bool>,
    pub network: Option<String>,
    /// How many times slower.
    pub cpu: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    pub action: CaptureAction,
    pub kind: Option<RecordingKind>,
    pub save_as: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaptureAction {
    Start,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RecordingKind {
    Trace,
    Har,
    Video,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub target: Option<Target>,
    pub rule: Option<String>,
}

/// Without a name, it lists them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageTool {
    pub name: Option<String>,
    pub arguments: Option<Map<String, Value>>,
    #[serde(flatten)]
    pub expect: Expect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mock {
    pub action: MockAction,
    pub url: Option<String>,
    pub status: Option<u64>,
    pub body: Option<String>,
    pub content_type: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MockAction {
    Answer,
    Block,
    List,
    Remove,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pdf {
    pub save_as: PathBuf,
    #[serde(default)]
    pub paper: Sheet,
    #[serde(default)]
    pub landscape: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sheet {
    #[default]
    A4,
    A3,
    Letter,
    Legal,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    #[serde(default)]
    pub action: StorageAction,
    /// Without one, both.
    pub kind: Option<StorageKind>,
    pub name: Option<String>,
    pub value: Option<String>,
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StorageAction {
    #[default]
    List,
    Set,
    Delete,
    Clear,
    Save,
    Load,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StorageKind {
    Cookie,
    Local,
}
