//! The `linalg` dialect: computations on whole tensors or buffers, written as loop nests.
//!
//! [`Generic`] spells out its loops and its body. A named op such as [`Matmul`] implies them, and
//! gets its body when it is parsed or built. [`Structured`] shows both in the same way.
//!
//! ```
//! use dialect_linalg::{Generic, IteratorType, Matmul, Structured, build_body};
//! use dialect_tensor::Empty;
//! use ir_core::prelude::*;
//!
//! let mut ir = Ir::new(&Context::new()?);
//! let top = Module::from_op(ir.root()).body(&ir);
//! let rw = &mut Rewriter::at_end(&mut ir, top);
//! let [a, b, c] = [[2, 8], [8, 4], [2, 4]]
//!     .map(|shape| rw.value(Empty::build(&[], RankedTensorType::new(&shape, Type::f32()))));
//!
//! let matmul = rw.create(Matmul::build(&[a, b], &[c]));
//! let nest = matmul.interface::<dyn Structured>(rw).unwrap();
//! assert_eq!(nest.static_loop_ranges(rw)[..], [2, 4, 8]);
//! assert!(nest.reads(rw, 2));
//!
//! let (maps, loops) = ([AffineMap::identity(2); 2], [IteratorType::Parallel; 2]);
//! let negate = rw.create(Generic::build(&[matmul.results(rw)[0]], &[c], maps.into(), loops.into()));
//! build_body(negate, rw, |rw, elements| Ok([rw.value(dialect_arith::NegF::build(elements[0]))]))?;
//! assert!(negate.overwrites(rw, 1));
//! ir.root().verify(&ir)?;
//! # Ok::<(), Error>(())
//! ```

mod attrs;
mod body;
mod bufferize;
mod canonicalize;
mod elementwise;
mod execute;
mod fuse;
mod generic;
mod map_reduce;
mod named;
mod pack;
mod rearrange;
mod shape;
mod softmax;
mod structured;
mod syntax;
mod winograd;

use dialect_affine::Affine;
use dialect_arith::Arith;
use dialect_math::Math;
use dialect_memref::MemRefDialect;
use dialect_tensor::TensorDialect;
use ir_core::hooks::{MaterializeConstant, VerifyAttributes};
use ir_core::{Attr, Ir, NamedAttr, Op, Result, Rewriter, Type, Value, dialect, ensure, model};

pub use self::attrs::*;
pub use self::body::*;
pub use self::fuse::LinalgFuseElementwiseOps;
pub use self::generic::*;
pub use self::map_reduce::*;
pub use self::named::*;
pub use self::pack::*;
pub use self::rearrange::*;
pub use self::softmax::*;
pub use self::structured::*;
pub use self::winograd::*;

/// Linear algebra on tensors and buffers.
#[dialect(trusted_syntax, requires(Affine, Arith, Math, MemRefDialect, TensorDialect))]
pub struct Linalg;

#[model]
impl VerifyAttributes for Linalg {
    fn on_op(&self, _: Op, _: &Ir, NamedAttr { name, .. }: NamedAttr) -> Result {
        ensure!(name.as_str() == MEMOIZED_MAPS, "has the attribute {name}, unknown to `linalg`");
        Ok(())
    }
}

#[model]
impl MaterializeConstant for Linalg {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        Arith.materialize(rw, value, ty)
    }
}

#[model]
impl ir_core::Inlining for Linalg {}
