//! Checks on screenshots.

use super::{Server, Site, json};

pub fn size(png: &[u8]) -> (u32, u32) {
    assert!(png.starts_with(b"\x89PNG"));
    let number = |at: usize| u32::from_be_bytes(png[at..at + 4].try_into().unwrap());
    (number(16), number(20))
}

/// The server's viewport must be 1200 by 600.
pub fn check_tall_page(server: &Server, pixel_ratio: u32) {
    let site = Site::start();
    site.page(
        "/",
        "<body style='margin:0'><div style='height:12000px;background:linear-gradient(red,blue)'>Tall</div>",
    );
    server.go(&site.url("/"));
    assert_eq!(size(&server.call("screenshot", json!({})).pngs[0]), (1200, 600));
    let saved = server.call("screenshot", json!({ "full_page": true, "save_as": "page.png", "timeout_ms": 80_000 }));
    assert_eq!(size(&saved.has("the top 1200 by 2000 px").pngs[0]), (1200, 2000));
    assert_eq!(
        size(&std::fs::read(server.root().join("page.png")).unwrap()),
        (1200 * pixel_ratio, 12_000 * pixel_ratio)
    );
}
