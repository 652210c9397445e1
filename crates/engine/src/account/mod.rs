//! Keeps the other accounts of this machine out: of our ports, and of our files.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::{
    fs::{File, OpenOptions},
    io,
    net::SocketAddr,
    path::Path,
    sync::Arc,
    time::Duration,
};

use tokio::{net::TcpStream, sync::OnceCell};

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

/// How long the system gets to say whose a socket is.
const PATIENCE: Duration = Duration::from_secs(10);

/// The other end of a connection that we have accepted.
#[derive(Clone, Debug)]
pub struct Peer {
    /// Its address, and ours.
    ends: Option<[SocketAddr; 2]>,
    same_account: Arc<OnceCell<bool>>,
}

impl Peer {
    pub fn of(stream: &TcpStream) -> Self {
        let ends =
            stream.peer_addr().ok().zip(stream.local_addr().ok()).map(|ends| <[_; 2]>::from(ends).map(canonical));
        Self { ends, same_account: Arc::default() }
    }

    /// Whether the system says that it belongs to our own account. That is asked once.
    pub async fn is_same_account(&self) -> bool {
        let Some([theirs, ours]) = self.ends else { return false };
        let ask = async || {
            let answer = tokio::task::spawn_blocking(move || system::owns_socket(theirs, ours));
            matches!(tokio::time::timeout(PATIENCE, answer).await, Ok(Ok(true)))
        };
        *self.same_account.get_or_init(ask).await
    }
}

/// An IPv6 socket can carry IPv4, and then has another spelling of the same address.
fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

/// Lets only this account read and write a file.
pub fn make_private(path: &Path) -> io::Result<()> {
    system::make_private(path)
}

/// Opens a log to append to, which only this account can read. It may be a device or a pipe, which is left as it is.
pub fn open_private_log(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let log = options.create(true).append(true).open(path)?;
    if path.is_file() {
        // An administrator's append-only log, or one on a disk without permissions, cannot be changed.
        let _ = make_private(path);
    }
    Ok(log)
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpListener;

    use super::*;

    #[tokio::test]
    async fn an_open_connection_of_ours_is_proof_and_a_closed_one_is_not() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (accepted, _) = listener.accept().await.unwrap();
        assert!(Peer::of(&accepted).is_same_account().await);
        drop(client);
        assert!(!Peer::of(&accepted).is_same_account().await);
    }
}
