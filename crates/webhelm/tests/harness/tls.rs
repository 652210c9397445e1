//! HTTPS in front of a plain server, as a Grid or a site is usually deployed.

use std::{
    fs,
    net::TcpListener,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
};

use tokio::net::TcpStream;
use tokio_rustls::{
    TlsAcceptor,
    rustls::{ServerConfig, crypto::ring, pki_types::PrivatePkcs8KeyDer},
};

pub struct Https {
    /// `localhost` and the port.
    pub host: String,
    /// For `SSL_CERT_FILE`: a program trusts this front only with that.
    pub certificate: PathBuf,
}

impl Https {
    pub fn before(port: u16, folder: &Path) -> Self {
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        let certificate = folder.join(format!("{port}.pem"));
        fs::write(&certificate, made.cert.pem()).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        #[expect(deprecated, reason = "the product uses this provider")]
        let config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let acceptor =
            TlsAcceptor::from(Arc::new(config.with_single_cert(vec![made.cert.into()], key.into()).unwrap()));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let host = format!("localhost:{}", listener.local_addr().unwrap().port());
        let serve = async move {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            while let Ok((stream, _)) = listener.accept().await {
                stream.set_nodelay(true).unwrap();
                let handshake = acceptor.accept(stream);
                tokio::spawn(async move {
                    let (mut outer, mut inner) = (handshake.await?, TcpStream::connect(("127.0.0.1", port)).await?);
                    inner.set_nodelay(true)?;
                    tokio::io::copy_bidirectional(&mut outer, &mut inner).await
                });
            }
        };
        thread::spawn(|| tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(serve));
        Self { host, certificate }
    }
}
