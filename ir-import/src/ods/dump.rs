//! The records that `llvm-tblgen --dump-json` writes.
//!
//! A dump has every `def` with all its fields resolved, and of the classes only their names. Fields
//! differ between versions of MLIR, so one that is missing reads as unset.

use std::collections::HashMap;
use std::fmt;

use serde_json::{Map, Value};

/// The fields through which the importer descends from one record to others.
const LINKS: [&str; 8] = [
    "children",
    "predicate",
    "traits",
    "baseAttr",
    "baseType",
    "baseProperty",
    "baseInterfaces",
    "constraint",
];
const MAX_DEPTH: usize = 200;
/// How many records one may lead to, counting each as often as it is reached.
const MAX_SIZE: usize = 1 << 20;

pub(crate) struct Dump(Map<String, Value>);

impl Dump {
    pub fn parse(json: &str) -> Result<Self, String> {
        let dump = Self(serde_json::from_str(json).map_err(|error| error.to_string())?);
        if !dump.0.get("!instanceof").is_some_and(Value::is_object) {
            return Err("this is no output of `llvm-tblgen --dump-json`".into());
        }
        let mut extents = HashMap::new();
        for record in dump.0.keys().filter_map(|name| dump.record(name)) {
            if record.extent(0, &mut extents).is_none() {
                return Err(format!(
                    "{}: `{}` contains itself, or more than {MAX_SIZE} records or {MAX_DEPTH} levels of them",
                    record.place(),
                    record.name()
                ));
            }
        }
        Ok(dump)
    }

    fn record(&self, name: &str) -> Option<Record<'_>> {
        let (name, fields) = self.0.get_key_value(name)?;
        Some(Record { dump: self, name, fields: fields.as_object()? })
    }

    /// The records of a class, in the order of their places.
    pub fn all(&self, class: &str) -> Vec<Record<'_>> {
        let names = strings(self.0["!instanceof"].get(class));
        let mut records: Vec<_> = names.filter_map(|name| self.record(name)).collect();
        records.sort_by_cached_key(|record| record.place());
        records
    }

    fn item<'a>(&'a self, value: &'a Value) -> Item<'a> {
        if let Some(text) = value.as_str() {
            Item::Text(text)
        } else if let Some(number) = value.as_i64() {
            Item::Number(number)
        } else if let Some(record) = value["def"].as_str().and_then(|name| self.record(name)) {
            Item::Record(record)
        } else if let Some(args) = value["args"].as_array() {
            Item::Dag(Dag {
                operator: self.item(&value["operator"]).record(),
                name: value["name"].as_str(),
                args: args.iter().map(|arg| (self.item(&arg[0]), arg[1].as_str())).collect(),
            })
        } else {
            Item::Unset
        }
    }
}

fn strings(list: Option<&Value>) -> impl DoubleEndedIterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    dump: &'a Dump,
    name: &'a str,
    fields: &'a Map<String, Value>,
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<'a> Record<'a> {
    pub fn name(self) -> &'a str {
        self.name
    }

    pub fn is_anonymous(self) -> bool {
        self.fields.get("!anonymous") == Some(&Value::Bool(true))
    }

    /// Its classes, each after those that it derives from.
    pub fn classes(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.texts("!superclasses")
    }

    pub fn is(self, class: &str) -> bool {
        self.classes().any(|it| it == class)
    }

    /// Its name, or if it has none, that of its class.
    pub fn title(self) -> &'a str {
        if self.is_anonymous() {
            self.classes().next_back().unwrap_or(self.name)
        } else {
            self.name
        }
    }

    pub fn place(self) -> Place {
        let text = self.texts("!locs").next_back().unwrap_or_default();
        let (file, line) = text.rsplit_once(':').unwrap_or((text, ""));
        Place { file: file.replace(char::is_control, " "), line: line.parse().unwrap_or(0) }
    }

    pub fn get(self, field: &str) -> Item<'a> {
        self.fields.get(field).map_or(Item::Unset, |value| self.dump.item(value))
    }

    pub fn optional_text(self, field: &str) -> Option<&'a str> {
        self.fields.get(field)?.as_str()
    }

    /// A string, without the blanks around it.
    pub fn text(self, field: &str) -> &'a str {
        self.optional_text(field).unwrap_or_default().trim()
    }

    pub fn texts(self, field: &str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        strings(self.fields.get(field))
    }

    pub fn number(self, field: &str) -> i64 {
        self.fields.get(field).and_then(Value::as_i64).unwrap_or(0)
    }

    pub fn flag(self, field: &str) -> bool {
        self.number(field) != 0
    }

    pub fn record(self, field: &str) -> Option<Self> {
        self.get(field).record()
    }

    pub fn list(self, field: &str) -> impl Iterator<Item = Item<'a>> + use<'a> {
        let values = self.fields.get(field).and_then(Value::as_array).into_iter().flatten();
        values.map(move |value| self.dump.item(value))
    }

    pub fn records(self, field: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.list(field).filter_map(|item| item.record())
    }

    /// The arguments of a dag such as `(ins I32:$x)`.
    pub fn args(self, field: &str) -> Vec<(Item<'a>, Option<&'a str>)> {
        if let Item::Dag(dag) = self.get(field) { dag.args } else { Vec::new() }
    }

    /// This record, the one in its `field`, the one in that one's, and so on.
    pub fn chain(self, field: &'static str) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |record| record.record(field))
    }

    /// The height and size of the tree below it, if they are within the limits. Checking that once
    /// lets all other code recurse freely.
    fn extent(
        self,
        depth: usize,
        known: &mut HashMap<&'a str, (usize, usize)>,
    ) -> Option<(usize, usize)> {
        if let Some(&extent) = known.get(self.name) {
            return Some(extent);
        }
        let (mut height, mut size) = (1, 1);
        for inner in LINKS.iter().flat_map(|it| self.record(it).into_iter().chain(self.records(it)))
        {
            if depth == MAX_DEPTH {
                return None;
            }
            let below = inner.extent(depth + 1, known)?;
            (height, size) = (height.max(below.0 + 1), size + below.1);
        }
        known.insert(self.name, (height, size));
        (height <= MAX_DEPTH && size <= MAX_SIZE).then_some((height, size))
    }
}

/// The value of a field, or an argument of a dag.
#[derive(Clone)]
pub(crate) enum Item<'a> {
    Unset,
    Text(&'a str),
    Number(i64),
    Record(Record<'a>),
    Dag(Dag<'a>),
}

impl<'a> Item<'a> {
    pub fn record(&self) -> Option<Record<'a>> {
        if let Self::Record(record) = self { Some(*record) } else { None }
    }
}

/// `(operator:$name argument:$name, ..)`
#[derive(Clone)]
pub(crate) struct Dag<'a> {
    pub operator: Option<Record<'a>>,
    pub name: Option<&'a str>,
    pub args: Vec<(Item<'a>, Option<&'a str>)>,
}

impl Dag<'_> {
    pub fn is(&self, operator: &str) -> bool {
        self.operator.is_some_and(|it| it.name() == operator)
    }
}

/// A line of a `.td` file. Old versions of `llvm-tblgen` give none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: String,
    line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file.as_str() {
            "" => f.write_str("TableGen"),
            file => write!(f, "{file}:{}", self.line),
        }
    }
}
