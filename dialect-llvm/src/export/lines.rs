//! Line tables, from the locations of ops.

use std::collections::HashMap;
use std::fmt::{self, Display};

use ir_core::prelude::*;

use super::text::{Quoted, Text};

/// The number of the node of the compile unit.
const UNIT: usize = 0;

/// The metadata nodes that locations refer to.
#[derive(Default)]
pub(super) struct Lines {
    nodes: Text,
    count: usize,
    files: HashMap<StringAttr, usize>,
    /// The node of the current function, and the scope that stands for it in each file.
    function: usize,
    scopes: HashMap<StringAttr, usize>,
}

impl Lines {
    fn node(&mut self, text: fmt::Arguments<'_>) -> usize {
        self.count += 1;
        writeln!(self.nodes, "!{} = {text}", self.count);
        self.count
    }

    fn file(&mut self, name: StringAttr) -> usize {
        if let Some(&node) = self.files.get(&name) {
            return node;
        }
        let node = self.node(format_args!("!DIFile(filename: {}, directory: \"\")", Quoted(name)));
        self.files.insert(name, node);
        node
    }

    /// Starts a function, and gives the number of its node.
    pub fn enter(&mut self, name: StringAttr, location: Location) -> usize {
        let (path, line) =
            location.file_range().map_or(("<unknown>".into(), 0), |it| (it.file, it.line));
        let file = self.file(path);
        self.function = self.node(format_args!(
            "distinct !DISubprogram(name: {}, file: !{file}, line: {line}, scopeLine: {line}, \
             type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, unit: !{UNIT})",
            Quoted(name),
        ));
        self.scopes = HashMap::from([(path, self.function)]);
        self.function
    }

    /// The place of an instruction of the current function. Line 0 stands for none.
    pub fn location(&mut self, location: Location) -> impl Display + use<> {
        let (line, column, scope) = match location.file_range() {
            Some(place) => {
                (place.line, u16::try_from(place.column).unwrap_or(0), self.scope(place.file))
            }
            None => (0, 0, self.function),
        };
        fmt::from_fn(move |f| {
            write!(f, "!DILocation(line: {line}, column: {column}, scope: !{scope})")
        })
    }

    fn scope(&mut self, path: StringAttr) -> usize {
        if let Some(&scope) = self.scopes.get(&path) {
            return scope;
        }
        let (function, file) = (self.function, self.file(path));
        let scope = self.node(format_args!(
            "!DILexicalBlockFile(scope: !{function}, file: !{file}, discriminator: 0)"
        ));
        self.scopes.insert(path, scope);
        scope
    }

    pub fn finish(mut self) -> Text {
        // The first node is the file of the first function.
        if self.count > 0 {
            let version = self.node(format_args!("!{{i32 2, !\"Debug Info Version\", i32 3}}"));
            writeln!(
                self.nodes,
                "!{UNIT} = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)\n\
                 !llvm.dbg.cu = !{{!{UNIT}}}\n!llvm.module.flags = !{{!{version}}}"
            );
        }
        self.nodes
    }
}
