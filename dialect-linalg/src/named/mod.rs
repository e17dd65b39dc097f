//! Ops whose name implies their loops and their body.
//!
//! Each states both once, in the `hook(..)` of its `#[op]`, and the dialect's hook derives the rest.
//! `named_ops!` only saves writing the fields, which are the same throughout a family.

/// The dialect's hook. It takes nothing, `structured` for an op that implements `Structured`
/// itself, or the loops and the body of a named op:
///
/// ```text
/// for (m, k) multiply_add([m, k], [k]) -> [m]
/// ```
///
/// A loop that the output leaves out is a reduction. The n-th subscript of the form `a + b` is a
/// window, and takes the op's n-th stride and dilation. For loops that depend on the operands it
/// takes `Indexing::Variant, body` instead.
#[doc(hidden)]
#[macro_export]
macro_rules! __linalg_hook {
    (op = $op:ident, args = [], $($description:tt)*) => {};
    (op = $op:ident, args = [structured], $($description:tt)*) => {
        ir_core::add_traits!($op: ir_core::traits::RecursiveMemoryEffects);

        const _: () = {
            use ir_core::bufferize::{Access, Bufferizable, Insertion};
            use ir_core::{Ir, Mixed, Rewriter, Value};
            use $crate::bufferize::structured as model;

            #[ir_core::model]
            impl Bufferizable for $op {
                fn access(&self, ir: &Ir, operand: usize) -> Access {
                    model::access(self, ir, operand)
                }

                fn insertion(&self, ir: &Ir) -> Option<Insertion> {
                    model::insertion(self, ir)
                }

                fn extract_target(&self, _: &mut Rewriter<'_>, dest: Value) -> Option<Value> {
                    Some(dest)
                }

                fn uniform_element(&self, ir: &Ir) -> Option<Mixed> {
                    model::uniform_element(self, ir)
                }

                fn expanded_operand(&self, ir: &Ir) -> Option<usize> {
                    model::expanded_operand(self, ir)
                }

                fn is_cheap(&self, ir: &Ir) -> bool {
                    model::is_cheap(self, ir)
                }
            }
        };
    };
    (
        op = $op:ident,
        args = [for ($($counter:ident),*) $body:ident($($input:tt),*) -> $output:tt],
        $($description:tt)*
    ) => {
        $crate::__linalg_hook! {
            op = $op,
            args = [
                {
                    let [$($counter),*] = $crate::named::recipe::depths();
                    $crate::named::recipe::Indexing::Fixed {
                        loop_count: [$($counter),*].len(),
                        operands: &[
                            $($crate::__linalg_hook!(subscripts $input),)*
                            $crate::__linalg_hook!(subscripts $output)
                        ],
                    }
                },
                $body
            ],
        }
    };
    (subscripts [$($position:ident $(+ $offset:ident)?),*]) => {
        &[$(&[$position $(, $offset)?]),*]
    };
    (op = $op:ident, args = [$indexing:expr, $body:expr], $($description:tt)*) => {
        $crate::__linalg_hook!(op = $op, args = [structured],);

        const _: () = {
            use $crate::named::recipe::{Indexing, Named, Recipe};

            const INDEXING: Indexing = $indexing;
            static RECIPE: Recipe = Recipe::new(INDEXING, $body);

            impl Named for $op {
                const RECIPE: &'static Recipe = &RECIPE;
            }

            #[ir_core::model]
            impl $crate::Structured for $op {
                fn input_count(&self, ir: &ir_core::Ir) -> usize {
                    $op::inputs(*self, ir).len()
                }

                fn indexing_maps(&self, ir: &ir_core::Ir) -> $crate::IndexingMaps {
                    RECIPE.indexing_maps(**self, ir)
                }

                fn iterator_types(&self, ir: &ir_core::Ir) -> $crate::IteratorTypes {
                    RECIPE.iterator_types(**self, ir)
                }
            }
        };
    };
}

/// Declares a family of named ops: first the `#[op]` arguments and the attribute fields that they
/// share, then each op with its name and its arguments for the hook.
macro_rules! named_ops {
    (op $args:tt attrs $attrs:tt $($(#[$doc:meta])* $op:ident $name:literal $hook:tt)*) => {$(
        named_ops!(one $(#[$doc])* $op $name $args $attrs $hook);

        impl OpSyntax for $op {
            fn parse(p: &mut OpParser) -> Result {
                <Self as $crate::named::recipe::Named>::RECIPE.parse(p)
            }

            fn print(self, p: &mut OpPrinter) {
                <Self as $crate::named::recipe::Named>::RECIPE.print(&self, p);
            }
        }
    )*};
    (
        one $(#[$doc:meta])* $op:ident $name:literal
        ($($args:tt)*) {$($attrs:tt)*} {$($hook:tt)*}
    ) => {
        $(#[$doc])*
        #[op(
            dialect = $crate::Linalg,
            name = $name,
            custom_syntax,
            hook($($hook)*),
            on_build = $crate::named::recipe::complete,
            $($args)*
        )]
        pub struct $op {
            #[operand(read)]
            inputs: Vec<AnyType>,
            #[operand(read, write)]
            outputs: Vec<$crate::TensorOrMemRef>,
            $($attrs)*
            #[result(in_place_of = outputs)]
            result_tensors: Vec<RankedTensor>,
            #[region(single_block, terminator = $crate::Yield)]
            region: Region,
        }
    };
}

/// Like `named_ops!`, for ops that slide a window of `$rank` dimensions.
macro_rules! windowed_ops {
    (rank = $rank:literal; $($ops:tt)*) => {
        named_ops! {
            op(verify = |op, ir| $crate::named::recipe::verify(&op, ir))
            attrs {
                /// How far the window moves from one output element to the next.
                #[attr(default = [1; $rank])]
                strides: Option<$crate::Steps<$rank>>,
                /// How far apart the window's elements are.
                #[attr(default = [1; $rank])]
                dilations: Option<$crate::Steps<$rank>>,
            }
            $($ops)*
        }
    };
}

mod contraction;
mod convolution;
mod fill;
mod pointwise;
mod pooling;
pub(crate) mod recipe;
mod scalar;

pub use self::contraction::*;
pub use self::convolution::*;
pub use self::fill::*;
pub use self::pointwise::*;
pub use self::pooling::*;
pub(crate) use self::recipe::MEMOIZED_MAPS;
