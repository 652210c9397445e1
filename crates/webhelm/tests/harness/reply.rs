//! A tool's reply, and checks on it.

use base64::{Engine, prelude::BASE64_STANDARD};
use regex_lite::Regex;
use serde_json::Value;

pub struct Reply {
    /// All text blocks, a line apart.
    pub text: String,
    pub structured: Value,
    pub pngs: Vec<Vec<u8>>,
    pub failed: bool,
}

impl Reply {
    pub fn new(mut message: Value) -> Self {
        let content = message["result"]["content"].as_array().unwrap_or_else(|| panic!("not a result: {message}"));
        let mut text = content.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n");
        // The suite compares whole replies. IE mode's own tests check these two lines.
        let standing = |line: &&str| {
            ["! This page runs on Trident", "! The input was synthetic"].iter().any(|start| line.starts_with(start))
        };
        if super::Engine::chosen().is_old() {
            text = text.split('\n').filter(|line| !standing(line)).collect::<Vec<_>>().join("\n");
        }
        let pngs = content
            .iter()
            .filter_map(|block| block["data"].as_str())
            .map(|data| BASE64_STANDARD.decode(data).unwrap())
            .collect();
        super::transcribe(format_args!("{text:.2500}\n"));
        Self {
            text,
            pngs,
            failed: message["result"]["isError"] == true,
            structured: message["result"]["structuredContent"].take(),
        }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(!self.failed, "this should have succeeded:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn refused(self) -> Self {
        assert!(self.failed, "this should have failed:\n{}", self.text);
        self
    }

    /// The text, which must be JSON and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error} in:\n{}", self.text))
    }

    /// The text with every ref written as `[e]`, for comparing.
    pub fn plain(&self) -> String {
        Regex::new(r"\[e\d+\]").unwrap().replace_all(&self.text, "[e]").into_owned()
    }

    /// Checks for text, in which `[e]` stands for any ref.
    #[track_caller]
    pub fn has(&self, wanted: &str) -> &Self {
        assert!(
            self.text.contains(wanted) || self.plain().contains(wanted),
            "{wanted:?} is missing from:\n{:.4000}",
            self.text
        );
        self
    }

    #[track_caller]
    pub fn lacks(&self, unwanted: &str) -> &Self {
        let structured = self.structured.to_string();
        let found = [&self.text, &self.plain(), &structured].iter().any(|text| text.contains(unwanted));
        assert!(!found, "{unwanted:?} is in:\n{:.4000}", self.text);
        self
    }

    /// Checks all lines after the first.
    #[track_caller]
    pub fn shows(&self, lines: &[&str]) -> &Self {
        assert_eq!(self.plain().lines().skip(1).collect::<Vec<_>>(), lines);
        self
    }

    /// Whole lines that follow each other.
    #[track_caller]
    pub fn has_lines(&self, lines: &[&str]) -> &Self {
        let plain = self.plain();
        let all: Vec<_> = plain.lines().collect();
        assert!(all.windows(lines.len()).any(|run| run == lines), "{lines:#?} are missing from:\n{plain}");
        self
    }

    #[track_caller]
    pub fn fits(&self, characters: usize) -> &Self {
        for size in [self.text.chars().count(), self.structured.to_string().chars().count()] {
            assert!(size <= characters, "the reply has {size} characters");
        }
        self
    }

    /// The first ref after these words, on their line.
    #[track_caller]
    pub fn find(&self, words: &str) -> String {
        let pattern = Regex::new(&format!(r"{}.*?\[(e\d+)\]", regex_lite::escape(words))).unwrap();
        pattern.captures(&self.text).unwrap_or_else(|| panic!("no ref after {words:?} in:\n{:.4000}", self.text))[1]
            .to_owned()
    }

    /// Where the reply says to read on.
    pub fn next_offset(&self) -> Option<u64> {
        Regex::new(r"offset=(\d+)").unwrap().captures(&self.text).map(|found| found[1].parse().unwrap())
    }
}
