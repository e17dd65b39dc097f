//! The bits of constants, and the initial contents of globals.

use std::sync::Arc;

use dialect_llvm::{self as llvm, GetElementPtr, Global, InsertValue};
use ir_core::prelude::*;
use ir_core::{DenseResourceAttr, SparseElementsAttr, stack};
use rustc_hash::FxHashMap;

use crate::layout::{Layout, Layouts, Number, Shape};
use crate::runtime::memref::word;

/// Bytes that the IR holds, and that an engine can keep without a copy.
pub(crate) type Shared = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// The numbers of an attribute, each in whole bytes. They repeat, so a splat has one element.
pub(crate) struct Numbers {
    bytes: Shared,
    width: u32,
}

impl Numbers {
    /// The numbers of `attr`, if it is a number, a string or elements.
    pub fn of(attr: Attr, ir: &Ir) -> Result<Option<Self>> {
        if let Some(text) = attr.cast::<StringAttr>() {
            return Ok(Some(Self { bytes: Arc::new(text.as_bytes()), width: 8 }));
        }
        let Some(ty) = attr.ty() else { return Ok(None) };
        let element = ty.element_or_self();
        let (part, parts) =
            element.cast::<ComplexType>().map_or((element, 1), |it| (it.element(), 2));
        let width = part.int_width().or(part.bit_width()).filter(|width| (1..=128).contains(width));
        let Some(width) = width else {
            bail!("has a constant of type `{ty}`, which cannot be compiled")
        };
        let stride = width.div_ceil(8) as usize * parts;
        let size = (ty.element_count().unwrap_or(1) as usize).saturating_mul(stride);
        let bytes: Shared =
            if let Some(bytes) = attr.cast::<DenseElementsAttr>().and_then(|it| it.bytes()) {
                Arc::new(bytes)
            } else if let Some(resource) = attr.cast::<DenseResourceAttr>() {
                let Some(blob) = ir.context().resources().blob(resource.name()) else {
                    bail!("needs the resource `{}`, which has no data", resource.name().as_str())
                };
                let found = blob.bytes().len();
                ensure!(found == size, "needs {size} bytes from its resource, which has {found}");
                Arc::new(blob)
            } else if let Some(sparse) = attr.cast::<SparseElementsAttr>() {
                Arc::new(scattered(sparse, size, stride)?)
            } else if let Some(bits) = scalar_bits(attr) {
                Arc::new(bits.to_le_bytes()[..stride].to_vec())
            } else {
                return Ok(None);
            };
        Ok(Some(Self { bytes, width }))
    }

    fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// The bits of the number at `position`, as a `number`.
    pub fn get(&self, position: usize, number: Number) -> u128 {
        let (bytes, stride) = (self.bytes(), self.width.div_ceil(8) as usize);
        let bits = word(&bytes[position * stride % bytes.len()..][..stride]);
        let unused = 128 - self.width;
        ((bits << unused) as i128 >> unused) as u128 & number.all_ones()
    }
}

fn scalar_bits(attr: Attr) -> Option<u128> {
    let float = || Some(attr.cast::<FloatAttr>()?.value().to_bits());
    attr.cast::<IntegerAttr>().map_or_else(float, |it| it.value().to_u128())
}

/// The `size` bytes of a sparse attribute's elements.
fn scattered(sparse: SparseElementsAttr, size: usize, stride: usize) -> Result<Vec<u8>> {
    let (mut bytes, shape) = (zeros(size as u64)?, sparse.ty().shape().unwrap_or_default());
    let (indices, values) =
        (sparse.indices().to_i64s().unwrap_or_default(), sparse.values().bytes());
    let values = values.as_deref().unwrap_or_default();
    // The first entry for a place counts.
    for (entry, index) in indices.chunks(shape.len().max(1)).enumerate().rev() {
        let position = index.iter().zip(shape).fold(0, |sum, (index, size)| sum * size + index);
        let value = &values[entry * stride % values.len()..][..stride];
        bytes[position as usize * stride..][..stride].copy_from_slice(value);
    }
    Ok(bytes)
}

fn zeros(size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ensure!(
        bytes.try_reserve_exact(size as usize).is_ok(),
        "needs {size} bytes, which is more than there is"
    );
    bytes.resize(size as usize, 0);
    Ok(bytes)
}

/// A place in a global that holds the address of a function or a global.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub offset: u64,
    pub target: Op,
    pub addend: i64,
}

/// A value in memory.
#[derive(Clone, Default)]
struct Image {
    bytes: Vec<u8>,
    pointers: Vec<Pointer>,
}

/// A global that is defined in the program.
pub(crate) struct Data {
    pub size: usize,
    pub alignment: usize,
    pub is_constant: bool,
    /// The contents, repeated as often as they fit. Without any they are zeros.
    pattern: Option<Shared>,
    pub pointers: Vec<Pointer>,
}

impl Data {
    pub fn of(global: Global, ir: &Ir) -> Result<Self> {
        ensure!(!global.thread_local(ir), "is thread-local, which cannot be compiled");
        let mut painter = Painter { ir, scope: *global, layouts: Layouts::default() };
        let layout = painter.layouts.of(global.global_type(ir))?;
        let numbers = global.value(ir).map(|value| Numbers::of(value, ir)).transpose()?.flatten();
        let is_unpadded = |numbers: &Numbers| {
            let scalar = llvm::flattened(global.global_type(ir)).and_then(|it| it.0.bit_width());
            scalar == Some(numbers.width)
                && layout.size == layout.scalars * u64::from(numbers.width.div_ceil(8))
                && !has_packed_bits(&layout)
        };
        let computed = global.computed_value(ir).and_then(|value| value.defining_op(ir));
        let has_value = global.value(ir).is_some_and(|it| !it.is::<llvm::ZeroAttr>())
            || computed.is_some_and(|op| !op.is::<llvm::Uniform>(ir));
        let (pattern, pointers) = match (numbers.filter(is_unpadded), has_value) {
            (Some(numbers), _) => (Some(numbers.bytes), Vec::new()),
            (None, false) => (None, Vec::new()),
            (None, true) => {
                let Image { bytes, pointers } = painter.global(global, &layout)?;
                (Some(Arc::new(bytes) as Shared), pointers)
            }
        };
        Ok(Self {
            size: layout.size as usize,
            alignment: global.alignment(ir).unwrap_or(0).max(layout.alignment.min(64) as i64)
                as usize,
            is_constant: global.constant(ir),
            pattern: pattern.filter(|it| (**it).as_ref().iter().any(|&byte| byte != 0)),
            pointers,
        })
    }

    pub fn is_zero(&self) -> bool {
        self.pattern.is_none()
    }

    /// Writes the contents over zeros.
    pub fn write(&self, bytes: &mut [u8]) {
        let Some(pattern) = self.pattern.as_deref().map(AsRef::as_ref) else { return };
        let mut done = pattern.len().min(self.size);
        bytes[..done].copy_from_slice(&pattern[..done]);
        while done < self.size {
            let more = done.min(self.size - done);
            bytes.copy_within(..more, done);
            done += more;
        }
    }

    /// Whether it is written to, and so small that it goes with the others of that kind.
    pub fn is_small_variable(&self) -> bool {
        !self.is_constant && self.size.max(self.alignment) <= 4096
    }

    /// The bytes of a constant that can be used where the IR holds them.
    pub fn in_place(&self) -> Option<Shared> {
        let bytes = self.pattern.as_deref()?.as_ref();
        let is_whole = self.is_constant && self.pointers.is_empty() && bytes.len() == self.size;
        let is_aligned = bytes.as_ptr().addr().is_multiple_of(self.alignment);
        if is_whole && is_aligned { self.pattern.clone() } else { None }
    }
}

/// Whether an array's elements are vectors whose lanes are not whole bytes.
fn has_packed_bits(mut layout: &Layout) -> bool {
    while let Shape::Array(element, _) = &layout.shape {
        layout = element;
    }
    matches!(layout.shape, Shape::Lanes(lanes) if lanes.count > 1 && lanes.number.width() % 8 != 0)
}

/// Makes images of constants.
struct Painter<'a> {
    ir: &'a Ir,
    scope: Op,
    layouts: Layouts,
}

impl Painter<'_> {
    fn global(&mut self, global: Global, layout: &Layout) -> Result<Image> {
        let ir = self.ir;
        if let Some(value) = global.value(ir) {
            let mut image = Image { bytes: zeros(layout.size)?, pointers: Vec::new() };
            return self.paint(value, layout, 0, &mut image).map(|()| image);
        }
        let mut images = FxHashMap::default();
        for op in global.initializer(ir).ops(ir) {
            let Some(&result) = op.results(ir).first() else { continue };
            let image =
                self.compute(op, result, &mut images).map_err(|error| op.blame(ir, error))?;
            images.insert(result, image);
        }
        Ok(global.computed_value(ir).and_then(|value| images.remove(&value)).unwrap_or_default())
    }

    /// Runs one op of an initializer.
    fn compute(
        &mut self,
        op: Op,
        result: Value,
        images: &mut FxHashMap<Value, Image>,
    ) -> Result<Image> {
        let (ir, layout) = (self.ir, self.layouts.of(result.ty(self.ir))?);
        let mut operand = |index: usize| {
            let value = op.operands(ir)[index];
            let image = if value.single_use(ir).is_some() {
                images.remove(&value)
            } else {
                images.get(&value).cloned()
            };
            image.unwrap_or_default()
        };
        let unknown = || Error::new("cannot be compiled in the initializer of a global");
        if let Some(insert) = op.cast::<InsertValue>(ir) {
            let (mut image, member) = (operand(0), operand(1));
            let (start, inner) =
                insert.position(ir).iter().fold((0, &layout), |(start, outer), &index| {
                    let (offset, inner) = outer.member(index as usize);
                    (start + offset, inner)
                });
            image.bytes[start as usize..][..member.bytes.len()].copy_from_slice(&member.bytes);
            image.pointers.retain(|it| !(start..start + inner.size).contains(&it.offset));
            image.pointers.extend(
                member.pointers.iter().map(|&it| Pointer { offset: start + it.offset, ..it }),
            );
            return Ok(image);
        }
        if let Some(gep) = op.cast::<GetElementPtr>(ir) {
            let (mut image, (mut offset, scaled)) = (operand(0), self.layouts.offsets(gep, ir)?);
            for (index, stride) in scaled {
                let index = index.constant_of::<IntegerAttr>(ir).and_then(|it| it.value().to_i64());
                offset = offset.wrapping_add(index.ok_or_else(unknown)?.wrapping_mul(stride));
            }
            match &mut image.pointers[..] {
                _ if result.ty(ir).is_vector() => return Err(unknown()),
                [pointer] => pointer.addend = pointer.addend.wrapping_add(offset),
                _ => {
                    image.bytes =
                        (word(&image.bytes) as i64).wrapping_add(offset).to_le_bytes().into()
                }
            }
            return Ok(image);
        }
        let value = match op.name(ir) {
            "llvm.mlir.zero" | "llvm.mlir.undef" | "llvm.mlir.poison" => None,
            "llvm.mlir.constant" => op.attr(ir, "value"),
            "llvm.mlir.addressof" => op.attr(ir, "global_name"),
            "llvm.bitcast" | "llvm.ptrtoint" | "llvm.inttoptr" | "llvm.addrspacecast" => {
                return Some(operand(0))
                    .filter(|it| it.bytes.len() as u64 == layout.size)
                    .ok_or_else(unknown);
            }
            _ => return Err(unknown()),
        };
        let mut image = Image { bytes: zeros(layout.size)?, pointers: Vec::new() };
        value.map_or(Ok(()), |value| self.paint(value, &layout, 0, &mut image)).map(|()| image)
    }

    /// Writes `value` over the zeros at `offset`.
    fn paint(&self, value: Attr, layout: &Layout, offset: u64, image: &mut Image) -> Result {
        if let Some(members) = value.cast::<ArrayAttr>() {
            for (member, (at, layout)) in members.iter().zip(layout.members()) {
                stack::grow(|| self.paint(member, layout, offset + at, image))?;
            }
        } else if let Some(name) = value.cast::<FlatSymbolRef>() {
            let target = resolve(self.scope, name, self.ir)?;
            image.pointers.push(Pointer { offset, target, addend: 0 });
        } else if let Some(numbers) = Numbers::of(value, self.ir)? {
            let mut positions = 0..;
            layout.for_each_leaf(offset, &mut |offset, lanes| {
                let width = lanes.number.width() as usize;
                for (lane, position) in (0..lanes.count).zip(&mut positions) {
                    let (bits, start) =
                        (numbers.get(position, lanes.number), offset as usize * 8 + lane * width);
                    let step = if width.is_multiple_of(8) { 8 } else { 1 };
                    for bit in (0..width).step_by(step) {
                        let piece = (bits >> bit) as u8 & u8::MAX >> (8 - step);
                        image.bytes[(start + bit) / 8] |= piece << ((start + bit) % 8);
                    }
                }
            });
        }
        Ok(())
    }
}

/// The function or the global that `user` means by `name`.
pub(crate) fn resolve(user: Op, name: StringAttr, ir: &Ir) -> Result<Op> {
    let target = user.resolve_symbol(ir, name).filter(|op| op.is::<llvm::Linked>(ir));
    target.ok_or_else(|| {
        Error::new(format!(
            "names @{}, which is no `llvm.func` or `llvm.mlir.global`",
            name.as_str()
        ))
    })
}
