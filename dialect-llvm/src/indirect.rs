//! Branches to a computed address, and the addresses of blocks.

use ir_core::prelude::*;

use crate::syntax::{parse_target, print_target};
use crate::{Function, Llvm, PointerType};

/// The number by which a block is known outside its function.
#[attribute(dialect = Llvm, name = "blocktag", format = "`<` struct(params) `>`")]
pub struct BlockTagAttr {
    id: u32,
}

/// A block, by its function and its tag.
#[attribute(dialect = Llvm, name = "blockaddress", format = "`<` struct(params) `>`")]
pub struct BlockAddressAttr {
    function: FlatSymbolRef,
    tag: BlockTagAttr,
}

/// Gives the block that it stands in a tag.
#[op(dialect = Llvm, name = "blocktag", format = "$tag attr-dict", traits(HasParent<Function>))]
pub struct BlockTag {
    #[attr]
    tag: BlockTagAttr,
}

impl BlockTag {
    /// The tags of `block`.
    pub fn of(block: Block, ir: &Ir) -> impl Iterator<Item = BlockTagAttr> {
        block.ops(ir).filter_map(|op| Some(op.cast::<Self>(ir)?.tag(ir)))
    }
}

/// The address of a block, for an [`IndirectBr`].
#[op(
    dialect = Llvm,
    name = "blockaddress",
    format = "$block_addr attr-dict `:` qualified(type($result))",
    traits(Pure),
    verify = |op, ir| {
        ensure!(op.block(ir).is_some(), "names no block: {}", op.block_addr(ir));
        Ok(())
    },
)]
pub struct BlockAddress {
    #[attr]
    block_addr: BlockAddressAttr,
    #[result]
    result: PointerType,
}

impl BlockAddress {
    /// The block that it names.
    pub fn block(self, ir: &Ir) -> Option<Block> {
        let address = self.block_addr(ir);
        let function = self.resolve_symbol(ir, address.function())?.cast::<Function>(ir)?;
        function
            .body(ir)
            .blocks(ir)
            .find(|&it| BlockTag::of(it, ir).any(|tag| tag == address.tag()))
    }
}

/// Goes on in the block at `address`, which must be one of its successors.
#[op(dialect = Llvm, name = "indirectbr", custom_syntax, traits(Pure))]
pub struct IndirectBr {
    #[operand]
    address: PointerType,
    #[operand(segments = "indbr_operand_segments")]
    dest_operands: Vec<Vec<AnyType>>,
    #[successor(operands = dest_operands)]
    dests: Vec<Block>,
}

impl OpSyntax for IndirectBr {
    fn parse(p: &mut OpParser) -> Result {
        p.operands(Self::ADDRESS)?;
        let ty = p.colon_type()?;
        p.set_type(Self::ADDRESS, ty);
        p.expect(",")?;
        let mut types = Vec::new();
        let operands = p.list("[", "]", |p| parse_target(p, Self::DESTS, &mut types))?;
        p.set_operand_groups(Self::DEST_OPERANDS, &operands);
        p.set_types(Self::DEST_OPERANDS, &types);
        p.attr_dict()
    }

    fn print(self, p: &mut OpPrinter) {
        let ir = p.ir();
        p.text(" ");
        p.value(self.address(ir));
        write!(p, " : {}, [", self.address_type(ir));
        for (index, (&block, operands)) in
            self.dests(ir).iter().zip(self.dest_operands(ir)).enumerate()
        {
            p.text(if index == 0 { "" } else { "," });
            p.newline();
            print_target(p, block, operands);
        }
        if !self.dests(ir).is_empty() {
            p.newline();
        }
        p.text("]");
        p.attr_dict(&["indbr_operand_segments"]);
    }
}
