//! `array<i64: 1, 2>`: a flat list of numbers. The common element types are stored as Rust slices.

use super::scalar::{Encoded, Encoding};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::data::param::{AttrDef, Param, Syntax};
use crate::data::text::{CommaList, Parser, PrintCommas, Printer};
use crate::data::types::Type;
use crate::intern::Interner;
use crate::number::Int;
use crate::{bail, ensure};

static DEF: AttrDef = AttrDef::new(
    "builtin",
    "dense_array",
    &[],
    Syntax::Custom {
        parse: &|p, _| DenseArrayAttr::parse(p).map(Attr::from),
        print: &|p, attr| DenseArrayAttr(attr).print(p),
    },
);

/// A list of integers or floats of one type, which has one bit or whole bytes: `array<i32: 1, 2>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DenseArrayAttr(Attr);

crate::__attr_handle!(DenseArrayAttr, DEF, "a dense array");

fn encoding_of(element: Type) -> Result<Encoding> {
    match Encoding::of(element) {
        Some(it)
            if !element.is_index() && (it.width() == 1 || it.width() == 8 * it.size() as u32) =>
        {
            Ok(it)
        }
        _ => bail!(
            "a dense array holds integers or floats of one bit or of whole bytes, but not `{element}`"
        ),
    }
}

impl DenseArrayAttr {
    fn with(element: Type, values: Param<'_>) -> Self {
        Self(DEF.unchecked(&[Param::Type(element), values]))
    }

    /// An array of `i64`.
    pub fn from_i64s(values: &[i64]) -> Self {
        Self::with(Type::i64(), Param::Ints(values))
    }

    /// An array of `i32`.
    pub fn from_i32s(values: &[i32]) -> Self {
        Self::with(Type::i32(), Param::Ints32(values))
    }

    /// An array of `i1`.
    pub fn from_bools(values: &[bool]) -> Self {
        static LISTS: Interner<Box<[bool]>> = Interner::new();
        Self::with(Type::i1(), Param::data(LISTS.intern(values.into())))
    }

    /// An array of any element type, from little-endian bytes. An element of one bit takes a byte.
    pub fn from_bytes(element: Type, bytes: &[u8]) -> Result<Self> {
        let (encoding, length) = (encoding_of(element)?, bytes.len());
        ensure!(
            length.is_multiple_of(encoding.size()),
            "{length} bytes are no whole number of `{element}`"
        );
        ensure!(
            encoding.width() > 1 || bytes.iter().all(|&bit| bit <= 1),
            "an element of one bit must be 0 or 1"
        );
        Ok(if element == Type::i64() {
            Self::from_i64s(
                &bytes.as_chunks().0.iter().map(|&it| i64::from_le_bytes(it)).collect::<Vec<_>>(),
            )
        } else if element == Type::i32() {
            Self::from_i32s(
                &bytes.as_chunks().0.iter().map(|&it| i32::from_le_bytes(it)).collect::<Vec<_>>(),
            )
        } else if element == Type::i1() {
            Self::from_bools(&bytes.iter().map(|&bit| bit == 1).collect::<Vec<_>>())
        } else {
            Self::with(element, Param::Bytes(bytes))
        })
    }

    /// The type of an element.
    pub fn element_type(self) -> Type {
        self.0.params()[0].value::<Type>()
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        match self.0.params()[1] {
            Param::Ints(values) => values.len(),
            Param::Bytes(bytes) => bytes.len() / self.element_size(),
            _ => self.as_i32s().map_or(0, <[_]>::len) + self.as_bools().map_or(0, <[_]>::len),
        }
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The elements, if they are `i64`.
    #[inline]
    pub fn as_i64s(self) -> Option<&'static [i64]> {
        if let Param::Ints(values) = self.0.params()[1] { Some(values) } else { None }
    }

    /// The elements, if they are `i32`.
    #[inline]
    pub fn as_i32s(self) -> Option<&'static [i32]> {
        if let Param::Ints32(values) = self.0.params()[1] { Some(values) } else { None }
    }

    /// The elements, if they are `i1`.
    pub fn as_bools(self) -> Option<&'static [bool]> {
        self.0.params()[1].as_data::<Box<[bool]>>().map(|values| &**values)
    }

    /// The elements as [`from_bytes`](Self::from_bytes) takes them.
    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes =
            if let Param::Bytes(bytes) = self.0.params()[1] { bytes.to_vec() } else { Vec::new() };
        bytes.extend(self.as_i64s().into_iter().flatten().flat_map(|value| value.to_le_bytes()));
        bytes.extend(self.as_i32s().into_iter().flatten().flat_map(|value| value.to_le_bytes()));
        self.as_bools()
            .into_iter()
            .flatten()
            .for_each(|&value| Int::from(value).encode(&mut bytes));
        bytes
    }

    /// The elements, as integer or float attributes.
    pub fn to_attrs(self) -> Vec<Attr> {
        let encoding = self.encoding();
        self.to_bytes()
            .chunks(encoding.size())
            .map(|bytes| encoding.attr(self.element_type(), bytes))
            .collect()
    }

    /// The bytes of one element.
    pub(crate) fn element_size(self) -> usize {
        self.encoding().size()
    }

    fn encoding(self) -> Encoding {
        encoding_of(self.element_type()).expect("the element type was checked")
    }

    /// Reads `array<..>`.
    pub(crate) fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.expect("array")?;
        p.expect("<")?;
        let (start, element) = (p.position(), p.ty()?);
        p.locate(start, encoding_of(element))?;
        let is_empty = !p.eat(":");
        Self::parse_elements(p, element, is_empty, ">")
    }

    /// Reads `[1, 2]`.
    pub(crate) fn parse_list(p: &mut Parser<'_>, element: Type) -> Result<Self> {
        p.expect("[")?;
        let is_empty = p.peek("]");
        Self::parse_elements(p, element, is_empty, "]")
    }

    fn parse_elements(
        p: &mut Parser<'_>,
        element: Type,
        is_empty: bool,
        end: &str,
    ) -> Result<Self> {
        let (encoding, mut bytes) = (encoding_of(element)?, Vec::new());
        if !is_empty {
            p.separated(|p| {
                if encoding.width() == 1 && !p.peek("true") && !p.peek("false") {
                    return Err(p.expected("`true` or `false`"));
                }
                p.charge(encoding.size())?;
                encoding.parse(p, &mut bytes)
            })?;
        }
        p.expect(end)?;
        Self::from_bytes(element, &bytes)
    }

    fn print(self, p: &mut Printer) {
        p.text("array<");
        p.ty(self.element_type());
        p.text(if self.is_empty() { "" } else { ": " });
        self.print_elements(p);
        p.text(">");
    }

    pub(crate) fn print_elements(self, p: &mut Printer) {
        let (encoding, bytes) = (self.encoding(), self.to_bytes());
        p.commas(bytes.chunks(self.element_size()), |p, element| encoding.print(p, element));
    }
}
