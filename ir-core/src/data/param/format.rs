//! The declarative format of a type or attribute: its table, and the loops that read and write it.

use super::{Def, Param, ParamDef};
use crate::data::attrs::{Attr, AttrKind};
use crate::data::diagnostic::Result;
use crate::data::text::{CommaList, Offset, Parser, PrintCommas, Printer, Spacing};
use crate::data::types::Type;

/// One element of the format of a type or attribute. Parameters are named by their index.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Element {
    /// A keyword or punctuation.
    Literal(&'static str),
    /// `` ` ` ``
    Space,
    /// ``` `` ```
    NoSpace,
    /// `` `\n` ``
    Newline,
    /// `$param`
    Param(u8),
    /// `qualified($param)`
    Qualified(u8),
    /// `params`, as its `Param` or `Qualified` elements.
    Params(&'static [Element]),
    /// `struct(..)`, as its `Param`, `Qualified` or one-parameter `Custom` elements.
    Struct(&'static [Element]),
    /// The element of a group that carries the `^`.
    Anchor(&'static Element),
    /// `(..) : (..)?`. The anchor may be in either branch.
    Group(&'static [Element], &'static [Element]),
    /// `custom<..>(..)`: the parameters that it parses (no `ref`), and its two functions, which get
    /// all parameters.
    Custom(
        &'static [u8],
        fn(&mut Parser<'_>, &mut [Param<'static>]) -> Result,
        fn(&mut Printer, &[Param<'static>]),
    ),
}

/// What a custom directive may return for a parameter of kind `K`: its value, or an owned form.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a value of the kind `{K}`")]
pub trait Lend<K: AttrKind + ?Sized> {
    /// The value.
    fn lend(&self) -> K::Value<'_>;

    /// The value as a parameter.
    fn store(&self) -> Param<'static> {
        K::to_param(self.lend()).to_static()
    }
}

impl<V: Copy, K: for<'a> AttrKind<Value<'a> = V>> Lend<K> for V {
    fn lend(&self) -> K::Value<'_> {
        *self
    }
}

macro_rules! lend_owned {
    ($($kind:ty),*) => {$(
        impl Lend<$kind> for $kind {
            fn lend(&self) -> <$kind as AttrKind>::Value<'_> {
                self
            }
        }
    )*};
}

lend_owned!(String, Vec<i64>, Vec<i32>, Vec<bool>, Vec<Type>, Vec<Attr>);

impl Element {
    /// Whether `test` holds for any parameter in this element.
    fn any_param(&self, test: &mut impl FnMut(usize) -> bool) -> bool {
        match *self {
            Self::Param(index) | Self::Qualified(index) => test(index.into()),
            Self::Params(list) | Self::Struct(list) => list.iter().any(|it| it.any_param(test)),
            Self::Anchor(inner) => inner.any_param(test),
            Self::Group(then, otherwise) => {
                then.iter().chain(otherwise).any(|it| it.any_param(test))
            }
            Self::Custom(indices, ..) => indices.iter().any(|&index| test(index.into())),
            Self::Literal(_) | Self::Space | Self::NoSpace | Self::Newline => false,
        }
    }

    fn key(&self, defs: &[ParamDef]) -> &'static str {
        let mut name = "";
        self.any_param(&mut |index| {
            name = defs[index].name;
            true
        });
        name
    }

    fn is_required(&self, defs: &[ParamDef]) -> bool {
        self.any_param(&mut |index| defs[index].default.is_none())
    }

    /// Whether any of its parameters differs from its default.
    fn is_present(&self, defs: &[ParamDef], params: &[Param<'static>]) -> bool {
        self.any_param(&mut |index| {
            defs[index].default.is_none_or(|default| default() != params[index])
        })
    }
}

pub(super) fn parse<H>(
    p: &mut Parser<'_>,
    def: &Def<H>,
    elements: &[Element],
) -> Result<Vec<Param<'static>>> {
    let mut params: Vec<_> =
        def.params.iter().map(|it| it.default.map_or(Param::Absent, |default| default())).collect();
    if let Some(index) = def.type_param {
        params[index] = def.params[index].convert(Attr::of::<Type>(p.attr_type()))?;
    }
    Reader { defs: def.params, params: &mut params }.all(p, elements)?;
    match def
        .params
        .iter()
        .zip(&params)
        .find(|(def, param)| def.default.is_none() && **param == Param::Absent)
    {
        Some((missing, _)) => {
            crate::bail!("the parameter `{}` is missing", missing.name)
        }
        None => Ok(params),
    }
}

struct Reader<'a> {
    defs: &'static [ParamDef],
    params: &'a mut [Param<'static>],
}

/// Whether the text has an element.
#[derive(Clone, Copy, PartialEq)]
enum Presence {
    /// It must, because a key or a group's keyword announced it.
    Announced,
    /// It must, unless its parameters have defaults.
    AsDeclared,
    /// It need not, because it decides whether a group is there.
    Probed,
}

impl Reader<'_> {
    fn all(&mut self, p: &mut Parser<'_>, elements: &[Element]) -> Result {
        elements.iter().try_for_each(|element| match element {
            Element::Anchor(inner) => self.element(p, inner, Presence::Announced),
            _ => self.element(p, element, Presence::AsDeclared),
        })
    }

    fn element(&mut self, p: &mut Parser<'_>, element: &Element, presence: Presence) -> Result {
        let optional = presence == Presence::Probed;
        match *element {
            Element::Literal(token) if optional && !p.peek(token) => Ok(()),
            Element::Literal(token) => p.expect(token),
            Element::Space | Element::NoSpace | Element::Newline => Ok(()),
            Element::Param(index) | Element::Qualified(index) => {
                let (def, start) = (&self.defs[usize::from(index)], p.position());
                let may_lack =
                    optional || (presence == Presence::AsDeclared && def.default.is_some());
                let attr = match element {
                    Element::Qualified(_) if may_lack => {
                        p.attempt(|p| p.attr(), |attr| def.convert(attr).is_ok())?
                    }
                    Element::Qualified(_) => Some(p.attr()?),
                    _ if may_lack => (def.parse_optional)(p)?,
                    _ => Some((def.parse)(p)?),
                };
                if let Some(attr) = attr {
                    self.params[usize::from(index)] = p.locate(start, def.convert(attr))?;
                }
                Ok(())
            }
            Element::Params(list) => self.in_order(p, list),
            Element::Struct(list) => self.by_name(p, list),
            Element::Anchor(inner) => self.element(p, inner, presence),
            Element::Group(then, otherwise) => {
                let is_space = |it: &Element| {
                    matches!(it, Element::Space | Element::NoSpace | Element::Newline)
                };
                let (first, start) =
                    (then.iter().take_while(|it| is_space(it)).count(), p.position());
                let Some((first, rest)) = then[first..].split_first() else { return Ok(()) };
                self.element(p, first, Presence::Probed)?;
                self.all(p, if p.position() > start { rest } else { otherwise })
            }
            Element::Custom(_, parse, _) => parse(p, self.params),
        }
    }

    fn in_order(&mut self, p: &mut Parser<'_>, list: &[Element]) -> Result {
        let mut is_first = true;
        for (index, element) in list.iter().enumerate() {
            let before = p.position();
            if !is_first && !p.eat(",") {
                let is_complete = !list[index..].iter().any(|it| it.is_required(self.defs));
                return if is_complete { Ok(()) } else { Err(p.expected("`,`")) };
            }
            let value = p.position();
            self.element(p, element, Presence::AsDeclared)?;
            // A required list keeps its comma even when it is empty.
            if p.position() > value || element.is_required(self.defs) {
                is_first = false;
            } else {
                p.reset(before);
            }
        }
        Ok(())
    }

    fn by_name(&mut self, p: &mut Parser<'_>, list: &[Element]) -> Result {
        let defs = self.defs;
        if !list.iter().any(|it| it.is_required(defs) || p.peek(it.key(defs))) {
            return Ok(());
        }
        let mut seen = vec![false; list.len()];
        p.each_separated(|p| {
            let Some(index) = list.iter().position(|it| p.peek(it.key(defs))) else {
                let keys: Vec<_> = list.iter().map(|it| format!("`{}`", it.key(defs))).collect();
                return Err(p.expected(format_args!("one of {}", keys.join(", "))));
            };
            let key = list[index].key(defs);
            if std::mem::replace(&mut seen[index], true) {
                return Err(p.error(format_args!("`{key}` is given twice")));
            }
            p.expect(key)?;
            p.expect("=")?;
            self.element(p, &list[index], Presence::Announced)
        })
    }
}

pub(super) fn print(
    p: &mut Printer,
    defs: &'static [ParamDef],
    elements: &[Element],
    params: &[Param<'static>],
) {
    Writer { defs, params, spacing: Spacing::START, start: p.offset() }.all(p, elements);
}

struct Writer<'a> {
    defs: &'static [ParamDef],
    params: &'a [Param<'static>],
    spacing: Spacing,
    start: Offset,
}

impl Writer<'_> {
    fn all(&mut self, p: &mut Printer, elements: &[Element]) {
        elements.iter().for_each(|element| self.element(p, element));
    }

    fn element(&mut self, p: &mut Printer, element: &Element) {
        let (defs, params) = (self.defs, self.params);
        let is_present = |element: &&Element| element.is_present(defs, params);
        match *element {
            Element::Literal(token) => {
                p.text(if self.spacing.literal(token) { " " } else { "" });
                let start = p.offset();
                p.text(token);
                // The bracket after the name belongs to it.
                if token != "<" || (p.is_careful && start != self.start) {
                    p.keep_apart(start);
                }
            }
            Element::Space | Element::NoSpace | Element::Newline => {
                match element {
                    Element::Space => p.text(" "),
                    Element::Newline => p.newline(),
                    _ => {}
                }
                self.spacing = Spacing::SETTLED;
            }
            Element::Anchor(inner) => self.element(p, inner),
            Element::Group(then, otherwise) => {
                let anchor = |list: &[Element]| {
                    list.iter()
                        .find(|it| matches!(it, Element::Anchor(_)))
                        .map(|it| is_present(&it))
                };
                let takes_first = anchor(then).unwrap_or_else(|| anchor(otherwise) == Some(false));
                self.all(p, if takes_first { then } else { otherwise });
            }
            Element::Param(_) | Element::Qualified(_) | Element::Params(_) | Element::Struct(_)
                if !is_present(&element) => {}
            _ => {
                p.text(if self.spacing.value() { " " } else { "" });
                let start = p.offset();
                self.value(p, element);
                // Some tokens are meant to touch, as in `4xf32`.
                if p.is_careful {
                    p.keep_apart(start);
                }
            }
        }
    }

    fn value(&self, p: &mut Printer, element: &Element) {
        let (defs, params) = (self.defs, self.params);
        let attr = |index: u8| (defs[usize::from(index)].to_attr)(params[usize::from(index)]);
        match *element {
            Element::Param(index) => (defs[usize::from(index)].print)(p, attr(index)),
            Element::Qualified(index) => p.attr(attr(index)),
            Element::Params(list) => {
                // A default before a given value is written, or the reader would mistake the two.
                let count = list
                    .iter()
                    .rposition(|it| it.is_present(defs, params))
                    .map_or(0, |last| last + 1);
                let given = list[..count]
                    .iter()
                    .filter(|it| it.any_param(&mut |index| params[index] != Param::Absent));
                p.commas(given, |p, it| self.value(p, it));
            }
            Element::Struct(list) => {
                p.commas(list.iter().filter(|it| it.is_present(defs, params)), |p, it| {
                    write!(p, "{} = ", it.key(defs));
                    self.value(p, it);
                })
            }
            Element::Custom(_, _, print) => print(p, params),
            _ => {}
        }
    }
}
