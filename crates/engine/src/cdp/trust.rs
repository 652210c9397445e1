//! Has Chromium trust the user's certificates, through its profile's settings.
//!
//! Its flag for a list of keys would not do: that accepts any chain that merely has one of those certificates in it.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Access;

/// Where each of the two settings is, and its name. Only a policy sets the first, and a person's own exceptions name a site.
const PLACES: [(&str, &str); 2] =
    [("/certificates", "ca_certificates"), ("/profile/content_settings/exceptions/ssl_cert_decisions", "*,*")];

/// Chromium's numbers for a wrong name and an unknown authority.
const FORGIVEN: [i32; 2] = [-200, -202];

/// Each certificate may vouch for others. One that a server shows as its own, alone or with those after it in its file, is
/// accepted under any name.
pub(super) fn add(settings: &mut Value, access: &Access) {
    if access.trusted.is_empty() {
        return;
    }
    let authorities: Value = access.trusted.iter().flatten().map(|der| BASE64_STANDARD.encode(der)).collect();
    let chains = access.trusted.iter().flat_map(|file| file.chunks(1).chain((2..=file.len()).map(|end| &file[..end])));
    // One that vouches for itself is in its chain twice.
    let chains = chains.map(<[_]>::concat).chain(access.trusted.iter().flatten().map(|der| der.repeat(2)));
    let prints = chains.map(|chain| BASE64_STANDARD.encode(Sha256::digest(chain)));
    let exceptions: Value = prints.flat_map(|print| FORGIVEN.map(|error| (format!("{error}{print}"), 1))).collect();
    let never = "19000000000000000";
    let decisions = json!({ "version": 1, "decision_expiration_time": never, "cert_exceptions_map": exceptions });
    for ((place, name), value) in PLACES.into_iter().zip([authorities, json!({ "setting": decisions })]) {
        place.split('/').skip(1).fold(&mut *settings, |outer, key| &mut outer[key])[name] = value;
    }
}

/// Trust in a profile that lasts, which ends with this.
pub(super) struct LentTrust(PathBuf);

impl LentTrust {
    /// It also takes out what a server that was killed has left.
    pub fn new(profile: &Path, access: &Access) -> io::Result<Option<Self>> {
        let file = profile.join("Default/Preferences");
        rewrite(&file, access).map(|()| (!access.trusted.is_empty()).then(|| Self(file)))
    }
}

impl Drop for LentTrust {
    fn drop(&mut self) {
        let _ = rewrite(&self.0, &Access::default());
    }
}

fn rewrite(file: &Path, access: &Access) -> io::Result<()> {
    let read = fs::read(file).map_or(Ok(json!({})), |bytes| serde_json::from_slice(&bytes));
    let Some(before) = read.ok().filter(Value::is_object) else { return Ok(()) };
    let mut settings = before.clone();
    for (place, name) in PLACES {
        settings.pointer_mut(place).and_then(Value::as_object_mut).map(|outer| outer.shift_remove(name));
    }
    add(&mut settings, access);
    let Some(folder) = file.parent().filter(|_| settings != before) else { return Ok(()) };
    fs::create_dir_all(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&draft, settings.to_string())?;
    Ok(draft.persist(file).map(drop)?)
}
