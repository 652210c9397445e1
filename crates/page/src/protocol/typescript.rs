//! Makes `js/protocol.d.ts`, and tests that the committed one is current.

use std::{collections::BTreeSet, fmt::Write};

use ts_rs::{Config, TS, TypeVisitor};

use super::{
    AuditOrder, Audited, Evaluated, Evaluation, Problem, Request, StorageChange, ToolAnswer, ToolOrder, request,
};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/js/protocol.d.ts");

pub(super) struct Declarations {
    config: Config,
    types: BTreeSet<String>,
    requests: String,
    replies: String,
    hook_requests: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type of ours has a path.
        if T::output_path().is_none() {
            T::visit_generics(self);
        } else if self.types.insert(T::decl(&self.config)) {
            T::visit_dependencies(self);
        }
    }
}

impl Declarations {
    pub fn request<R: Request<Reply: TS + 'static> + TS + 'static>(&mut self, subjects: &[&str]) {
        R::visit_dependencies(self);
        self.visit::<R::Reply>();
        let (op, fields) = (R::OP, R::inline(&self.config));
        let fields = fields.strip_prefix('{').map_or("}", str::trim_start);
        let _ = match subjects {
            ["ToHooks"] => write!(self.hook_requests, "\n    | {{ op: {op:?}, {fields}"),
            ["OnNode"] => writeln!(self.requests, "    {op}: {{ node: number, {fields};"),
            ["OnDocument"] => writeln!(self.requests, "    {op}: {{ {fields};"),
            _ => writeln!(self.requests, "    {op}: {{ node?: number, {fields};"),
        };
        let _ = writeln!(self.replies, "    {op}: {};", R::Reply::name(&self.config));
    }
}

fn declarations() -> String {
    let mut all = Declarations {
        config: Config::new().with_large_int("number"),
        types: BTreeSet::new(),
        requests: String::new(),
        replies: String::new(),
        hook_requests: String::new(),
    };
    request::declare(&mut all);
    all.visit::<(Problem, Evaluation, Evaluated, StorageChange, AuditOrder, Audited, ToolOrder, ToolAnswer)>();
    let Declarations { types, requests, replies, hook_requests, .. } = all;
    // The comments stay in the Rust.
    let comments = regex_lite::Regex::new(r"(?s)\s*/\*\*.*?\*/\s*").unwrap();
    let types: String = types.iter().map(|declared| format!("  {}\n", comments.replace_all(declared, " "))).collect();
    format!(
        "// Made from src/protocol: WEBHELM_UPDATE=1 cargo test --lib protocol\n\n\
         declare namespace protocol {{\n  interface Requests {{\n{requests}  }}\n\n  interface Replies {{\n{replies}  }}\n\n  \
         type HookRequest ={hook_requests};\n\n{types}}}\n"
    )
}

#[test]
fn the_scripts_types_are_current() {
    if std::env::var_os("WEBHELM_UPDATE").is_some() {
        std::fs::write(FILE, declarations()).unwrap();
    }
    let committed = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(committed == declarations(), "run the command at the top of {FILE}");
}
