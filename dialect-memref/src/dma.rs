//! Transfers between buffers that run while the program goes on.

use ir_core::ValueName;
use ir_core::eval::unsupported;
use ir_core::prelude::*;

/// Starts to copy elements from one buffer to another. A [`DmaWait`] on its tag waits for the end.
#[op(
    dialect = crate::MemRefDialect,
    custom_syntax,
    verify = |op, ir| op.transfer(ir).map(drop),
    fold = |op, ir| op.bypass_casts(ir, DmaStart::ARGUMENTS),
)]
pub struct DmaStart {
    /// The parts of a [`Transfer`], in its order. The ranks of the memrefs divide them.
    #[operand(name = "operands")]
    arguments: Vec<AnyType>,
}

/// What a [`DmaStart`] does. Each memref comes with the indices of one element.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Transfer<'a> {
    /// Where it starts to read.
    pub source: (Value, &'a [Value]),
    /// Where it starts to write.
    pub target: (Value, &'a [Value]),
    /// How many elements it copies.
    pub num_elements: Value,
    /// The element that names the transfer.
    pub tag: (Value, &'a [Value]),
    /// A stride and the number of elements in each, or nothing.
    pub stride: &'a [Value],
}

impl DmaStart {
    /// Its operands by their meaning, or why they have none.
    pub fn transfer(self, ir: &Ir) -> Result<Transfer<'_>> {
        let rest = &mut self.arguments(ir);
        let (source, target) =
            (take_element(ir, rest, "source")?, take_element(ir, rest, "target")?);
        let num_elements = take_indices(ir, rest, 1, "number of elements")?[0];
        let tag = take_element(ir, rest, "tag")?;
        let stride = take_indices(ir, rest, if rest.is_empty() { 0 } else { 2 }, "stride")?;
        ensure!(rest.is_empty(), "has {} operands too many", rest.len());
        Ok(Transfer { source, target, num_elements, tag, stride })
    }
}

/// The transfer is done as soon as it starts.
#[model]
impl Execute for DmaStart {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let Transfer { source, target, num_elements, stride, .. } = self.transfer(machine.ir())?;
        if !stride.is_empty() {
            return Err(unsupported("the target decides which side a stride is for"));
        }
        let count: i64 = machine.get(num_elements)?;
        let run = |(memref, indices): (Value, &[Value])| {
            let (buffer, first) = (machine.get::<Elements>(memref)?, machine.get_all(indices)?);
            let ones = vec![1; first.len()];
            buffer.with_layout(buffer.slice(&first, &ones, &ones)?.offset(), &[count], &[1])
        };
        run(target)?.copy_from(&run(source)?)
    }
}

fn take_element<'a>(ir: &Ir, rest: &mut &'a [Value], role: &str) -> Result<(Value, &'a [Value])> {
    let Some(&memref) = rest.split_off_first() else { bail!("needs a {role}") };
    let ty = memref.ty(ir);
    let Some(ty) = ty.cast::<MemRefType>() else {
        bail!("needs a ranked memref as its {role}, found {ty}")
    };
    Ok((memref, take_indices(ir, rest, ty.rank(), role)?))
}

fn take_indices<'a>(
    ir: &Ir,
    rest: &mut &'a [Value],
    count: usize,
    role: &str,
) -> Result<&'a [Value]> {
    match rest.split_off(..count) {
        Some(values) if values.iter().all(|value| value.ty(ir).is_index()) => Ok(values),
        _ => bail!("needs values of type index for its {role}: {count} of them"),
    }
}

/// Reads `%memref[%i, %j]`, and tells where the memref is in `names`.
fn parse_element(p: &mut OpParser, names: &mut Vec<ValueName>) -> Result<usize> {
    let position = names.len();
    names.push(p.operand()?);
    names.extend(p.list("[", "]", OpParser::operand)?);
    Ok(position)
}

fn print_element(p: &mut OpPrinter, (memref, indices): (Value, &[Value])) {
    p.value(memref);
    p.text("[");
    p.values(indices);
    p.text("]");
}

impl OpSyntax for DmaStart {
    fn parse(p: &mut OpParser) -> Result {
        let mut names = Vec::new();
        let source = parse_element(p, &mut names)?;
        p.expect(",")?;
        let target = parse_element(p, &mut names)?;
        p.expect(",")?;
        names.push(p.operand()?);
        p.expect(",")?;
        let tag = parse_element(p, &mut names)?;
        while p.eat(",") {
            names.push(p.operand()?);
        }
        p.attr_dict()?;
        let mut types = vec![Type::index(); names.len()];
        for (separator, position) in [(":", source), (",", target), (",", tag)] {
            p.expect(separator)?;
            types[position] = p.ty()?;
        }
        p.set_operands(Self::ARGUMENTS, &names);
        p.set_types(Self::ARGUMENTS, &types);
        Ok(())
    }

    fn print(self, p: &mut OpPrinter) {
        let Ok(Transfer { source, target, num_elements, tag, stride }) = self.transfer(p.ir())
        else {
            return;
        };
        p.text(" ");
        p.commas([source, target], print_element);
        p.text(", ");
        p.value(num_elements);
        p.text(", ");
        print_element(p, tag);
        for &value in stride {
            p.text(", ");
            p.value(value);
        }
        p.attr_dict(&[]);
        p.text(" : ");
        p.types_of(&[source.0, target.0, tag.0]);
    }
}

/// Waits until the [`DmaStart`] with this tag is done.
#[op(
    dialect = crate::MemRefDialect,
    format = "$tag_mem_ref `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tag_mem_ref)",
    evaluate = || (),
    fold = |op, ir| op.bypass_casts(ir, DmaWait::TAG_MEM_REF),
)]
pub struct DmaWait {
    #[operand(name = "tagMemRef")]
    tag_mem_ref: MemRef,
    #[operand(name = "tagIndices", indices_of = tag_mem_ref)]
    tag_indices: Vec<Index>,
    #[operand(name = "numElements")]
    num_elements: Index,
}
