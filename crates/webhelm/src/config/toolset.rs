//! The names of the toolsets.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Toolset {
    #[default]
    Browser,
    /// ie-mcp's.
    Ie,
    /// SimScale Edge MCP's.
    Simscale,
    /// selenium-mcp's.
    Selenium,
    /// Firefox RDP MCP's.
    Firefox,
}

impl FromStr for Toolset {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match &*name.trim().to_lowercase() {
            "browser" => Ok(Self::Browser),
            "ie" => Ok(Self::Ie),
            "simscale" => Ok(Self::Simscale),
            "selenium" => Ok(Self::Selenium),
            "firefox" => Ok(Self::Firefox),
            _ => Err(format!("{name:?} is not a toolset: use browser, ie, simscale, selenium or firefox")),
        }
    }
}

impl Toolset {
    /// Whether the server that it stands for read and wrote files anywhere.
    pub fn is_unconfined(self) -> bool {
        matches!(self, Self::Ie | Self::Selenium | Self::Firefox)
    }
}
