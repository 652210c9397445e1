//! Whose a socket or a file is, on Linux and macOS.

use std::{fs, io, net::SocketAddr, os::unix::fs::PermissionsExt, path::Path};

use rustix::process::geteuid;

pub fn make_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o600))
}

/// Whether this account has the socket that is bound to `local` and connected to `remote`.
#[cfg(target_os = "linux")]
pub fn owns_socket(local: SocketAddr, remote: SocketAddr) -> bool {
    let address = |written: &str| {
        let (words, port) = written.split_once(':')?;
        let word = |at| u32::from_str_radix(words.get(at..at + 8)?, 16).ok().map(u32::to_ne_bytes);
        let bytes: Vec<u8> = (0..words.len()).step_by(8).filter_map(word).flatten().collect();
        let ip = <[u8; 4]>::try_from(&*bytes).map(Into::into).or(<[u8; 16]>::try_from(&*bytes).map(Into::into));
        Some(super::canonical(SocketAddr::new(ip.ok()?, u16::from_str_radix(port, 16).ok()?)))
    };
    let owner = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, from, to, _, _, _, _, uid, _, inode, ..] if (address(from), address(to)) == (Some(local), Some(remote)) => {
            // A socket that has been closed has no inode, and is listed as root's.
            Some(inode != "0" && uid.parse() == Ok(geteuid().as_raw()))
        }
        _ => None,
    };
    // A table is read in pieces, and can lose a line while other sockets close.
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].into_iter().cycle().take(6);
    tables.filter_map(|table| fs::read_to_string(table).ok()).find_map(|table| table.lines().find_map(owner))
        == Some(true)
}

/// The same. macOS has no public call for this, and comes with lsof.
#[cfg(not(target_os = "linux"))]
pub fn owns_socket(local: SocketAddr, remote: SocketAddr) -> bool {
    let (account, port) = (geteuid().as_raw().to_string(), format!("-iTCP:{}", local.port()));
    let listed =
        std::process::Command::new("/usr/sbin/lsof").args(["-nP", "-Fn", "-a", "-u", &account, &port]).output();
    let wanted = format!("n{local}->{remote}");
    listed.is_ok_and(|listed| String::from_utf8_lossy(&listed.stdout).lines().any(|line| line == wanted))
}
