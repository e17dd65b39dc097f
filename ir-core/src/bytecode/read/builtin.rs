//! Decodes the builtin attributes, locations and types. Each goes through its checked constructor.

use super::cursor::{Cursor, item};
use super::decoder::Decoder;
use super::entries::{Measured, coordinate};
use crate::bytecode::format::{FLOATS, SIGNEDNESS, attr, ty};
use crate::data::attrs::{
    ArrayAttr, Attr, AttrKind, DenseArrayAttr, DenseElementsAttr, DenseResourceAttr,
    DictionaryAttr, FloatAttr, IntegerAttr, NamedAttr, SparseElementsAttr, StringAttr,
    SymbolRefAttr, UnitAttr,
};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::{FileRange, Location};
use crate::data::param::SubElement;
use crate::data::types::{
    ComplexType, FloatType, FunctionType, IntegerType, MemRefType, RankedTensorType, TupleType,
    Type, UnrankedMemRefType, UnrankedTensorType, VectorType,
};
use crate::number::{Float, Int};
use crate::{bail, ensure};

impl<'a> Decoder<'a> {
    pub fn builtin_type(&mut self, cursor: &mut Cursor<'a>) -> Result<Measured<SubElement>> {
        let mut entry =
            Entry { size: cursor.rest().len(), is_location: false, cursor, decoder: self };
        let code = entry.cursor.number()?;
        Ok((entry.type_body(code)?.into(), entry.size))
    }

    /// Decodes the attribute or location with the index `number`.
    pub fn builtin_attr(
        &mut self,
        cursor: &mut Cursor<'a>,
        number: u32,
    ) -> Result<Measured<SubElement>> {
        let (size, code) = (cursor.rest().len(), cursor.number()?);
        let is_location = matches!(code, attr::CALL_SITE..=attr::UNKNOWN | attr::FILE_RANGE);
        let mut entry = Entry { size, is_location, cursor, decoder: self };
        let element = match is_location {
            true => entry.location_body(code)?.into(),
            false => entry.attr_body(code, number)?.into(),
        };
        Ok((element, entry.size))
    }
}

/// An entry that is being decoded.
struct Entry<'e, 'a> {
    cursor: &'e mut Cursor<'a>,
    decoder: &'e mut Decoder<'a>,
    size: usize,
    is_location: bool,
}

impl<'a> Entry<'_, 'a> {
    /// Adds the size of something that the entry refers to.
    fn part<T>(&mut self, (value, size): Measured<T>) -> Result<T> {
        self.size = self.size.saturating_add(size);
        if self.is_location {
            return self.decoder.entries.counted((value, size));
        }
        self.decoder.entries.check_size(self.size).map(|()| value)
    }

    /// Like [`part`](Self::part), for text that takes time in each entry that has it.
    fn text<T>(&mut self, (value, size): Measured<T>) -> Result<T> {
        self.size = self.size.saturating_add(size);
        self.decoder.entries.counted((value, size))
    }

    fn ty(&mut self) -> Result<Type> {
        let index = self.cursor.number()?;
        let ty = self.decoder.with_type(index)?.ty(index)?;
        self.part(ty)
    }

    fn attr(&mut self) -> Result<Attr> {
        let index = self.cursor.number()?;
        let attr = self.decoder.with_attr(index)?.attr(index)?;
        self.part(attr)
    }

    fn attr_of<K: AttrKind>(&mut self) -> Result<K::Value<'static>> {
        self.attr()?.cast::<K>().ok_or_else(|| Error::new(format!("expected {}", K::describe())))
    }

    fn attr_if(&mut self, is_there: bool) -> Result<Option<Attr>> {
        is_there.then(|| self.attr()).transpose()
    }

    fn name(&mut self) -> Result<StringAttr> {
        let index = self.cursor.number()?;
        let name = self.decoder.with_attr(index)?.name(index)?;
        self.text(name)
    }

    fn location(&mut self) -> Result<Location> {
        let index = self.cursor.number()?;
        let (location, size) = self.decoder.with_attr(index)?.location(index, &mut None)?;
        self.size = self.size.saturating_add(size);
        Ok(location)
    }

    fn string(&mut self) -> Result<StringAttr> {
        let bytes = self.decoder.strings.get(self.cursor.number()?)?;
        self.text((bytes, bytes.len())).map(StringAttr::new)
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.cursor.number()?).map(|_| item(self)).collect()
    }

    fn shape(&mut self) -> Result<Vec<i64>> {
        self.cursor.list(Cursor::signed)
    }

    /// One byte, one number or a list of words, as the width asks.
    fn bits(&mut self, width: u32) -> Result<Int> {
        Ok(match width {
            ..=8 => Int::new(width, self.cursor.byte()?.into()),
            9..=64 => Int::new(width, self.cursor.signed()?),
            _ => {
                let words = self.cursor.list(|it| it.signed().map(i64::to_le_bytes))?;
                Int::from_le_bytes(width, words.as_flattened())
            }
        })
    }

    fn type_body(&mut self, code: u64) -> Result<Type> {
        Ok(match code {
            ty::INTEGER => {
                let bits = self.cursor.number()?;
                let signedness = *item(&SIGNEDNESS, bits & 3, "signedness")?;
                IntegerType::try_new((bits >> 2).try_into().unwrap_or(u32::MAX), signedness)?.into()
            }
            ty::INDEX => Type::index(),
            ty::NONE => Type::none(),
            ty::FIRST_FLOAT..=ty::LAST_FLOAT => {
                FloatType::new(FLOATS[(code - ty::FIRST_FLOAT) as usize]).into()
            }
            ty::FUNCTION => FunctionType::new(&self.list(Self::ty)?, &self.list(Self::ty)?).into(),
            ty::TUPLE => TupleType::new(&self.list(Self::ty)?).into(),
            ty::COMPLEX => ComplexType::try_new(self.ty()?)?.into(),
            ty::MEMREF | ty::MEMREF_IN_SPACE => {
                let space = self.attr_if(code == ty::MEMREF_IN_SPACE)?;
                MemRefType::from_parts(&self.shape()?, self.ty()?, Some(self.attr()?), space)?
                    .into()
            }
            ty::UNRANKED_MEMREF | ty::UNRANKED_MEMREF_IN_SPACE => {
                let space = self.attr_if(code == ty::UNRANKED_MEMREF_IN_SPACE)?;
                UnrankedMemRefType::try_new(self.ty()?, space)?.into()
            }
            ty::TENSOR | ty::ENCODED_TENSOR => {
                let encoding = self.attr_if(code == ty::ENCODED_TENSOR)?;
                RankedTensorType::from_parts(&self.shape()?, self.ty()?, encoding)?.into()
            }
            ty::UNRANKED_TENSOR => UnrankedTensorType::try_new(self.ty()?)?.into(),
            ty::VECTOR => VectorType::try_new(&self.shape()?, self.ty()?)?.into(),
            ty::SCALABLE_VECTOR => {
                let scalable = self.cursor.list(Cursor::bool)?;
                VectorType::from_parts(&self.shape()?, self.ty()?, &scalable)?.into()
            }
            _ => bail!("no builtin type has the code {code}"),
        })
    }

    fn attr_body(&mut self, code: u64, number: u32) -> Result<Attr> {
        Ok(match code {
            attr::ARRAY => ArrayAttr::new(&self.list(Self::attr)?).into(),
            attr::DICTIONARY => self.dictionary()?.into(),
            attr::STRING => self.string()?.into(),
            attr::TYPED_STRING => self.string()?.with_type(self.ty()?).into(),
            attr::FLAT_SYMBOL => SymbolRefAttr::new(self.name()?).into(),
            attr::SYMBOL => {
                let flat = |it: &mut Self| {
                    let name = it.attr_of::<SymbolRefAttr>()?.as_flat();
                    name.ok_or_else(|| Error::new("a part of a symbol's path has a path itself"))
                };
                SymbolRefAttr::nested(self.name()?, self.list(flat)?).into()
            }
            attr::TYPE => self.ty()?.into(),
            attr::UNIT => UnitAttr::new().into(),
            attr::INTEGER => {
                let ty = self.ty()?;
                let Some(width) = ty.int_width() else { bail!("an integer cannot be a `{ty}`") };
                IntegerAttr::from_int(ty, self.bits(width)?).into()
            }
            attr::FLOAT => {
                let ty = self.ty()?;
                let Some(ty) = ty.cast::<FloatType>() else { bail!("a float cannot be a `{ty}`") };
                FloatAttr::new(Float::from_int_bits(ty.format(), &self.bits(ty.width())?)).into()
            }
            attr::DENSE_RESOURCE => {
                let (ty, index) = (self.ty()?, self.cursor.number()?);
                let name = *item(&self.decoder.resources, index, "resource")?;
                DenseResourceAttr::try_new(ty, self.text((name, name.as_bytes().len()))?)?.into()
            }
            attr::DENSE_ARRAY => {
                let (element, count, bytes) =
                    (self.ty()?, self.cursor.number()?, self.cursor.blob()?);
                let array = DenseArrayAttr::from_bytes(element, bytes)?;
                let found = bytes.len() / array.element_size();
                ensure!(found as u64 == count, "an array of {count} elements has {found}");
                array.into()
            }
            attr::DENSE_NUMBERS => {
                let (ty, bytes) = (self.ty()?, self.cursor.blob()?);
                self.size -= bytes.len();
                DenseElementsAttr::from_packed(ty, bytes.to_vec())?.into()
            }
            attr::DENSE_STRINGS => {
                let (ty, _is_splat, mut strings) = (self.ty()?, self.cursor.number()?, Vec::new());
                while !self.cursor.is_empty() {
                    strings.push(self.string()?.into());
                }
                DenseElementsAttr::try_new(ty, &strings)?.into()
            }
            attr::SPARSE => {
                let dense = Self::attr_of::<DenseElementsAttr>;
                SparseElementsAttr::try_new(self.ty()?, dense(self)?, dense(self)?)?.into()
            }
            attr::DISTINCT => {
                let referenced = self.attr()?;
                self.decoder.fragments.distinct(number, referenced)?.into()
            }
            _ => bail!("no builtin attribute has the code {code}"),
        })
    }

    fn dictionary(&mut self) -> Result<DictionaryAttr> {
        let entries = self.list(|it| Ok(NamedAttr { name: it.name()?, value: it.attr()? }))?;
        for entry in &entries {
            ensure!(!entry.name.as_bytes().is_empty(), "an attribute's name cannot be empty");
            self.decoder.fragments.load_dialect_of(entry.name)?;
        }
        let dictionary = DictionaryAttr::new(&entries);
        ensure!(dictionary.len() == entries.len(), "a name stands twice in this dictionary");
        Ok(dictionary)
    }

    fn location_body(&mut self, code: u64) -> Result<Location> {
        Ok(match code {
            attr::CALL_SITE => Location::call_site(self.location()?, self.location()?),
            attr::NAME => Location::name(self.name()?, self.location()?),
            attr::FILE_RANGE => {
                let file = self.name()?;
                let [line, column, end_line, end_column] = match self.cursor.list(coordinate)?[..] {
                    [] => [0; 4],
                    [line] => [line, 0, line, 0],
                    [line, column] => [line, column, line, column],
                    [line, column, end] => [line, column, line, end],
                    [line, column, end_line, end_column] => [line, column, end_line, end_column],
                    _ => bail!("a range of a file has at most four numbers"),
                };
                Location::range(FileRange { file, line, column, end_line, end_column })
            }
            attr::FUSED | attr::FUSED_WITH_METADATA => {
                let parts = self.list(Self::location)?;
                let metadata = self.attr_if(code == attr::FUSED_WITH_METADATA)?;
                self.decoder.fragments.fuse(parts, metadata)?
            }
            _ => Location::UNKNOWN,
        })
    }
}
