//! Edge's policy for IE mode in the registry, and the settings of Internet Explorer that its driver depends on.

use std::fmt;

pub const KEY: &str = r"SOFTWARE\Policies\Microsoft\Edge";
pub const LEVEL: &str = "InternetExplorerIntegrationLevel";
pub const SITE_LIST: &str = "InternetExplorerIntegrationSiteList";
pub const RELOAD: &str = "InternetExplorerIntegrationReloadInIEModeAllowed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hive {
    User,
    /// Its policy outranks the user's.
    Machine,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    Number(u32),
    Text(String),
}

/// One value of the user's policy. It displays as the command that sets it.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub data: Data,
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, r#"reg add "HKCU\{KEY}" /f /v {} "#, self.name)?;
        match &self.data {
            Data::Number(number) => write!(formatter, "/t REG_DWORD /d {number}"),
            // A URL has no quotation mark. These two would start something else in PowerShell.
            Data::Text(url) => write!(formatter, r#"/t REG_SZ /d "{}""#, url.replace('$', "%24").replace('`', "%60")),
        }
    }
}

/// Those of the three values that are not as the site list at `location` needs them.
pub fn amiss(location: &str) -> Vec<Setting> {
    let wanted = [(LEVEL, Data::Number(1)), (SITE_LIST, Data::Text(location.to_owned())), (RELOAD, Data::Number(1))];
    let differing = wanted.into_iter().filter(|(name, data)| read(Hive::User, KEY, name).as_ref() != Some(data));
    differing.map(|(name, data)| Setting { name, data }).collect()
}

/// Sets the values that are amiss, and says what was done or is left to do.
pub fn repair(location: &str) -> Result<Option<String>, String> {
    let amiss = amiss(location);
    let former = |setting: &Setting| Some(Setting { name: setting.name, data: read(Hive::User, KEY, setting.name)? });
    let undo: String = amiss.iter().filter_map(former).map(|former| format!("\n  {former}")).collect();
    if let Err(reason) = amiss.iter().try_for_each(write) {
        let commands: Vec<_> = self::amiss(location).iter().map(Setting::to_string).collect();
        return Err(format!(
            "Edge's policy could not be written ({reason}). Have the user or an administrator run these for this \
             account:\n  {}",
            commands.join("\n  ")
        ));
    }
    let names: Vec<_> = amiss.iter().map(|setting| setting.name).collect();
    let undo = if undo.is_empty() { undo } else { format!(" Tell the user that this puts back what they had:{undo}") };
    Ok((!names.is_empty()).then(|| format!(r"Set Edge's policy in HKCU\{KEY}: {}.{undo}", names.join(", "))))
}

#[cfg(windows)]
pub fn read(hive: Hive, key: &str, name: &str) -> Option<Data> {
    let root = if hive == Hive::User { windows_registry::CURRENT_USER } else { windows_registry::LOCAL_MACHINE };
    let key = root.open(key).ok()?;
    key.get_u32(name).map(Data::Number).or_else(|_| key.get_string(name).map(Data::Text)).ok()
}

#[cfg(not(windows))]
pub fn read(_: Hive, _: &str, _: &str) -> Option<Data> {
    None
}

#[cfg(windows)]
fn write(setting: &Setting) -> Result<(), String> {
    let written = windows_registry::CURRENT_USER.create(KEY).and_then(|key| match &setting.data {
        Data::Number(number) => key.set_u32(setting.name, *number),
        Data::Text(text) => key.set_string(setting.name, text),
    });
    written.map_err(|error| error.to_string())
}

#[cfg(not(windows))]
fn write(_: &Setting) -> Result<(), String> {
    Err("this is not Windows".into())
}
