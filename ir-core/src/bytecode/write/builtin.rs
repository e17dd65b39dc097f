//! Encodes the builtin attributes, locations and types that have a code.

use super::buffer::Put;
use super::entries::{Entry, Reference};
use crate::bytecode::format::{FLOATS, SIGNEDNESS, attr, ty};
use crate::data::attrs::{
    ArrayAttr, Attr, DenseArrayAttr, DenseElementsAttr, DenseResourceAttr, DictionaryAttr,
    DistinctAttr, FloatAttr, IntegerAttr, SparseElementsAttr, StringAttr, SymbolRefAttr, UnitAttr,
};
use crate::data::location::{FileRange, Location, LocationKind};
use crate::data::param::SubElement;
use crate::data::types::{
    ComplexType, FloatType, FunctionType, IntegerType, MemRefType, RankedTensorType, TupleType,
    Type, UnrankedMemRefType, UnrankedTensorType, VectorType,
};
use crate::number::Int;

impl Entry<'_, '_> {
    /// Writes `element` if it has a code, and tells whether it has.
    pub fn builtin(&mut self, element: SubElement) -> bool {
        match element {
            SubElement::Type(ty) => self.type_body(ty),
            SubElement::Attr(attr) => self.attr_body(attr),
            SubElement::Location(location) => self.location_body(location),
        }
        !self.bytes.is_empty()
    }

    fn code(&mut self, code: u64) -> &mut Self {
        self.bytes.number(code);
        self
    }

    /// Writes one of two codes, and after the second an attribute.
    fn code_with(&mut self, without: u64, with: u64, attr: Option<Attr>) -> &mut Self {
        match attr {
            Some(attr) => self.code(with).attr(attr),
            None => self.code(without),
        }
    }

    fn put(&mut self, Reference { index, size }: Reference) -> &mut Self {
        self.size = self.size.saturating_add(size);
        self.code(index)
    }

    fn ty(&mut self, ty: Type) -> &mut Self {
        let reference = self.table.refer(ty.into());
        self.put(reference)
    }

    fn attr(&mut self, attr: impl Into<Attr>) -> &mut Self {
        let reference = self.table.refer(attr.into().into());
        self.put(reference)
    }

    /// Writes an attribute that the reader counts towards its limit.
    fn counted(&mut self, attr: impl Into<Attr>) -> &mut Self {
        let reference = self.table.refer(attr.into().into());
        self.table.expansion.add(reference.size);
        self.put(reference)
    }

    fn name(&mut self, name: StringAttr) -> &mut Self {
        self.counted(name.untyped())
    }

    fn location(&mut self, location: Location) -> &mut Self {
        let reference = self.table.location(location);
        self.put(reference)
    }

    fn string(&mut self, string: StringAttr) -> &mut Self {
        let index = self.table.names.strings.index(string.as_bytes());
        self.text_at(index, string)
    }

    /// Writes the index of a string or of a resource.
    fn text_at(&mut self, index: u64, text: StringAttr) -> &mut Self {
        self.table.expansion.add(text.as_bytes().len());
        self.put(Reference { index, size: text.as_bytes().len() })
    }

    fn list<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        item: fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        self.bytes.count(items.len());
        items.fold(self, item)
    }

    fn types(&mut self, types: &[Type]) -> &mut Self {
        self.list(types.iter().copied(), Self::ty)
    }

    fn signed(&mut self, value: i64) -> &mut Self {
        self.bytes.signed(value);
        self
    }

    fn shape(&mut self, shape: &[i64]) -> &mut Self {
        self.list(shape.iter().copied(), Self::signed)
    }

    /// One byte, one number or a list of words, as the width asks.
    fn bits(&mut self, bits: &Int) -> &mut Self {
        let low = bits.to_u64();
        match (bits.width(), low) {
            (..=8, Some(low)) => self.bytes.push(low as u8),
            (9..=64, Some(low)) => self.bytes.signed(low.cast_signed()),
            (width, _) => {
                let mut bytes = Vec::new();
                let words = (width - bits.leading_zeros()).div_ceil(64).max(1);
                bits.resize_unsigned(64 * words).write_le_bytes(&mut bytes);
                self.list(
                    bytes.as_chunks().0.iter().map(|&word| i64::from_le_bytes(word)),
                    Self::signed,
                );
            }
        }
        self
    }

    fn type_body(&mut self, it: Type) {
        if let Some(int) = it.cast::<IntegerType>() {
            let signedness =
                SIGNEDNESS.iter().take_while(|&&other| other != int.signedness()).count();
            self.code(ty::INTEGER).code(u64::from(int.width()) << 2 | signedness as u64);
        } else if let Some(float) = it.cast::<FloatType>() {
            if let Some(place) = FLOATS.iter().position(|&format| format == float.format()) {
                self.code(ty::FIRST_FLOAT + place as u64);
            }
        } else if it.is_index() {
            self.code(ty::INDEX);
        } else if it == Type::none() {
            self.code(ty::NONE);
        } else if let Some(it) = it.cast::<FunctionType>() {
            self.code(ty::FUNCTION).types(it.inputs()).types(it.results());
        } else if let Some(it) = it.cast::<TupleType>() {
            self.code(ty::TUPLE).types(it.types());
        } else if let Some(it) = it.cast::<ComplexType>() {
            self.code(ty::COMPLEX).ty(it.element());
        } else if let Some(memref) = it.cast::<MemRefType>() {
            let layout = memref.layout().unwrap_or_else(|| memref.layout_map().into());
            self.code_with(ty::MEMREF, ty::MEMREF_IN_SPACE, it.memory_space());
            self.shape(memref.shape()).ty(memref.element()).attr(layout);
        } else if let Some(memref) = it.cast::<UnrankedMemRefType>() {
            self.code_with(ty::UNRANKED_MEMREF, ty::UNRANKED_MEMREF_IN_SPACE, it.memory_space());
            self.ty(memref.element());
        } else if let Some(it) = it.cast::<RankedTensorType>() {
            self.code_with(ty::TENSOR, ty::ENCODED_TENSOR, it.encoding());
            self.shape(it.shape()).ty(it.element());
        } else if let Some(it) = it.cast::<UnrankedTensorType>() {
            self.code(ty::UNRANKED_TENSOR).ty(it.element());
        } else if let Some(it) = it.cast::<VectorType>() {
            if it.is_scalable() {
                self.code(ty::SCALABLE_VECTOR).bytes.count(it.scalable().len());
                self.bytes.extend(it.scalable().iter().map(|&flag| u8::from(flag)));
            } else {
                self.code(ty::VECTOR);
            }
            self.shape(it.shape()).ty(it.element());
        }
    }

    fn attr_body(&mut self, it: Attr) {
        if let Some(string) = it.cast::<StringAttr>() {
            match it.ty().filter(|_| !string.is_untyped()) {
                Some(ty) => self.code(attr::TYPED_STRING).string(string).ty(ty),
                None => self.code(attr::STRING).string(string),
            };
        } else if let Some(it) = it.cast::<ArrayAttr>() {
            self.code(attr::ARRAY).list(it.iter(), Self::attr);
        } else if let Some(it) = it.cast::<DictionaryAttr>() {
            self.code(attr::DICTIONARY).list(it.iter(), |out, it| out.name(it.name).attr(it.value));
        } else if let Some(it) = it.cast::<SymbolRefAttr>() {
            match it.as_flat() {
                Some(name) => self.code(attr::FLAT_SYMBOL).name(name),
                None => {
                    let inner = it.path().skip(1).map(SymbolRefAttr::new);
                    self.code(attr::SYMBOL).name(it.root()).list(inner, Self::attr)
                }
            };
        } else if let Some(ty) = it.cast::<Type>() {
            self.code(attr::TYPE).ty(ty);
        } else if it.is::<UnitAttr>() {
            self.code(attr::UNIT);
        } else if let Some(it) = it.cast::<IntegerAttr>() {
            self.code(attr::INTEGER).ty(it.ty()).bits(&it.value());
        } else if let Some(it) = it.cast::<FloatAttr>() {
            let bits = Int::from_u128(it.value().format().width(), it.value().to_bits());
            self.code(attr::FLOAT).ty(it.ty()).bits(&bits);
        } else if let Some(it) = it.cast::<DistinctAttr>() {
            self.code(attr::DISTINCT).attr(it.referenced());
        } else {
            self.elements(it);
        }
    }

    fn elements(&mut self, it: Attr) {
        if let Some(it) = it.cast::<DenseArrayAttr>() {
            let bytes = it.to_bytes();
            self.code(attr::DENSE_ARRAY).ty(it.element_type());
            self.bytes.count(bytes.len() / it.element_size());
            self.bytes.count(bytes.len());
            self.bytes.extend(bytes);
        } else if let Some(it) = it.cast::<DenseElementsAttr>() {
            if let Some(numbers) = it.packed() {
                self.code(attr::DENSE_NUMBERS).ty(it.ty()).bytes.count(numbers.len());
                self.numbers = Some(numbers);
                return;
            }
            self.code(attr::DENSE_STRINGS).ty(it.ty()).code(it.is_splat().into());
            let all = it.iter().take(if it.is_splat() { 0 } else { usize::MAX });
            let strings = it.splat_value().into_iter().chain(all);
            strings.filter_map(Attr::cast::<StringAttr>).fold(self, Self::string);
        } else if let Some(it) = it.cast::<SparseElementsAttr>() {
            self.code(attr::SPARSE).ty(it.ty()).attr(it.indices()).attr(it.values());
        } else if let Some(it) = it.cast::<DenseResourceAttr>() {
            let index = self.table.resources.index(it.name());
            self.code(attr::DENSE_RESOURCE).ty(it.ty());
            self.text_at(index, it.name());
        }
    }

    fn location_body(&mut self, location: Location) {
        match location.kind() {
            LocationKind::Unknown => self.code(attr::UNKNOWN),
            LocationKind::File(FileRange { file, line, column, end_line, end_column }) => {
                let numbers = [line, column, end_line, end_column].map(u64::from);
                self.code(attr::FILE_RANGE).name(file).list(numbers.into_iter(), Self::code)
            }
            LocationKind::Name { name, child } => self.code(attr::NAME).name(name).location(child),
            LocationKind::CallSite { callee, caller } => {
                self.code(attr::CALL_SITE).location(callee).location(caller)
            }
            LocationKind::Fused { locations, metadata } => {
                self.code(if metadata.is_some() { attr::FUSED_WITH_METADATA } else { attr::FUSED });
                self.list(locations.iter().copied(), Self::location);
                metadata.into_iter().fold(self, Self::counted)
            }
        };
    }
}
