//! Reads an Enterprise Mode site list, in either of its schemas, and finds an address on it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use roxmltree::{Document, Node, ParsingOptions};
use url::Url;

use crate::{Error, Result, wire::clipped};

#[derive(Debug)]
pub struct SiteList {
    /// As Edge's policy takes it.
    pub location: String,
    /// `None` for a list on the web, which Edge fetches as the signed-in user.
    sites: Option<Vec<Site>>,
}

#[derive(Debug)]
struct Site {
    host: String,
    port: Option<u16>,
    /// In lower case, without a slash at its end.
    path: String,
    in_ie: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Listing {
    InIe,
    /// It is listed, to open in something else.
    Elsewhere,
    Absent,
    Unknown,
}

impl SiteList {
    /// `place` is a path, or a `file:` or web URL.
    pub fn load(place: &Path) -> Result<Self> {
        let unusable = |reason: String| Error::SiteList { path: place.to_owned(), reason };
        let path: PathBuf = match place.to_str().and_then(|text| Url::parse(text).ok()) {
            Some(url) if matches!(url.scheme(), "http" | "https") => {
                return Ok(Self { location: url.into(), sites: None });
            }
            Some(url) if url.scheme() == "file" => {
                url.to_file_path().map_err(|()| unusable("it names no file".into()))?
            }
            _ => std::path::absolute(place).map_err(|error| unusable(error.to_string()))?,
        };
        let sites = parse(&fs::read(&path).map_err(|error| unusable(error.to_string()))?).map_err(unusable)?;
        let location = Url::from_file_path(&path).map_or_else(|()| path.display().to_string(), String::from);
        Ok(Self { location, sites: Some(sites) })
    }

    /// How many sites open in IE mode.
    pub fn count(&self) -> Option<usize> {
        Some(self.sites.as_ref()?.iter().filter(|site| site.in_ie).count())
    }

    /// The most specific entry decides.
    pub fn listing(&self, address: &str) -> Listing {
        let (Some(sites), Some(url)) = (&self.sites, Url::parse(address).ok().filter(Url::has_host)) else {
            return Listing::Unknown;
        };
        let (host, path) = (url.host_str().unwrap_or_default(), url.path().to_lowercase());
        let covers = |site: &&Site| {
            host.strip_suffix(&site.host).is_some_and(|before| before.is_empty() || before.ends_with('.'))
                && site.port.is_none_or(|port| Some(port) == url.port_or_known_default())
                && path.strip_prefix(&site.path).is_some_and(|after| after.is_empty() || after.starts_with('/'))
        };
        let best = sites.iter().filter(covers).max_by_key(|site| (site.host.len(), site.port, site.path.len()));
        best.map_or(Listing::Absent, |site| if site.in_ie { Listing::InIe } else { Listing::Elsewhere })
    }

    /// What to tell the user of an address that the list opens outside IE mode. The driver forces that mode, so a site
    /// needs no entry.
    pub fn complaint(&self, address: &str) -> Option<String> {
        if self.listing(address) != Listing::Elsewhere {
            return None;
        }
        let url = Url::parse(address).ok()?;
        let site = &url[url::Position::BeforeHost..url::Position::AfterPort];
        Some(format!(
            "{site} is on the site list, but not to open in IE11, so Edge may leave IE mode there. The entry for it is \
             <site url=\"{site}\"><open-in>IE11</open-in></site>, with a higher version on the list."
        ))
    }
}

/// Windows tools write UTF-16 with or without its mark, UTF-8, or the machine's code page, whatever they declare.
fn decode(bytes: &[u8]) -> String {
    let guess = match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, _, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    Encoding::decode(guess, bytes).0.into_owned()
}

fn parse(bytes: &[u8]) -> Result<Vec<Site>, String> {
    let text = decode(bytes);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| format!("it is not XML: {}", clipped(&error.to_string(), 200)))?;
    let root = document.root_element();
    let named = |name| root.descendants().filter(move |node| node.has_tag_name(name));
    match root.tag_name().name() {
        "site-list" => named("site")
            .map(|node| {
                let open_in =
                    node.children().find(|child| child.has_tag_name("open-in")).map(words).unwrap_or_default();
                let line = document.text_pos_at(node.range().start).row;
                site(node.attribute("url").unwrap_or_default(), open_in.eq_ignore_ascii_case("IE11"))
                    .ok_or_else(|| format!("the <site> on line {line} has no url such as \"app.example/path\""))
            })
            .collect(),
        "rules" => {
            let entry = |node: Node| {
                let domain = node.parent().filter(|_| node.has_tag_name("path")).map(words).unwrap_or_default();
                let off = ["exclude", "doNotTransition"].iter().any(|name| node.attribute(*name) == Some("true"));
                site(&(domain + &words(node)), !off)
            };
            Ok(named("domain").chain(named("path")).filter_map(entry).collect())
        }
        other => Err(format!("it starts with <{}>, where a site list has <site-list> or <rules>", clipped(other, 40))),
    }
}

/// An element's own text.
fn words(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect::<String>().trim().to_owned()
}

fn site(written: &str, in_ie: bool) -> Option<Site> {
    let bare = written.trim().split_once("://").map_or(written.trim(), |(_, rest)| rest);
    let url = Url::parse(&format!("http://{bare}")).ok()?;
    // The parser drops the port that it takes for granted.
    let port = url.port().or(bare.split('/').next()?.ends_with(":80").then_some(80));
    Some(Site { host: url.host_str()?.to_owned(), port, path: url.path().trim_end_matches('/').to_lowercase(), in_ie })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn list(bytes: &[u8]) -> SiteList {
        SiteList { location: String::new(), sites: Some(parse(bytes).unwrap()) }
    }

    #[test]
    fn the_most_specific_entry_decides_in_both_schemas() {
        let second = r#"<site-list version="2"><site url="App.example"><open-in> ie11 </open-in></site>
            <!-- <site url="old.example"><open-in>IE11</open-in></site> -->
            <site url="app.example/New/"><open-in>MSEdge</open-in></site>
            <site url="http://erp:8080"><open-in>IE11</open-in></site></site-list>"#;
        let first = r#"<rules version="1"><emie><domain exclude="false">app.example<path exclude="true">/new</path>
            </domain></emie><docMode><domain docMode="7">erp:8080</domain></docMode></rules>"#;
        for xml in [first, second] {
            for (address, listing) in [
                ("https://app.example/a", Listing::InIe),
                ("http://www.app.example:81/newer", Listing::InIe),
                ("http://app.example/new/a", Listing::Elsewhere),
                ("http://myapp.example/", Listing::Absent),
                ("http://old.example/", Listing::Absent),
                ("http://erp:8080/", Listing::InIe),
                ("http://erp/", Listing::Absent),
                ("about:blank", Listing::Unknown),
            ] {
                assert_eq!(list(xml.as_bytes()).listing(address), listing, "{address}");
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_list_reads_the_same_in_every_encoding(host in "[a-z]{1,8}", path in "[a-zé]{0,6}", way in 0..7, lead in "[ \r\n]{0,2}") {
            let xml = format!(
                "{lead}<?xml version=\"1.0\" encoding=\"utf-16\"?>\r\n<site-list><site url=\"{host}/{path}\">\
                 <open-in>IE11</open-in></site></site-list>"
            );
            let marked = if way % 2 == 1 { format!("\u{feff}{xml}") } else { xml };
            let bytes: Vec<u8> = match way / 2 {
                0 => marked.into_bytes(),
                1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                _ => WINDOWS_1252.encode(&marked).0.into_owned(),
            };
            prop_assert_eq!(list(&bytes).listing(&format!("http://{host}/{path}")), Listing::InIe);
        }

        #[test]
        fn a_list_that_is_cut_short_is_an_error(length in 0..70usize) {
            let xml = r#"<site-list><site url="app.example"><open-in>IE11</open-in></site></site-list>"#;
            prop_assert!(parse(&xml.as_bytes()[..length]).is_err());
        }
    }
}
