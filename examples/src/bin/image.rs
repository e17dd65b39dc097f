//! A tensor dialect and its own `mlir-opt`, in one file. Its ops bufferize from their fields alone.
//!
//! ```sh
//! cargo run --bin image -- examples/image.mlir --one-shot-bufferize=bufferize-function-boundaries
//! ```

use ir_core::prelude::*;

/// Image filters.
#[dialect]
pub struct Img;

/// An image is a tensor before bufferization, and a buffer after it.
type Image = Rank<Shaped<AnyFloat>, 2>;

/// A new image whose pixels are all `value`.
#[op(dialect = Img, format = "$value attr-dict `:` type($image)")]
pub struct Blank {
    #[attr]
    value: f64,
    #[result(alloc)]
    image: StaticShape<Image>,
}

/// Writes `input` times `factor` into `dest`. It works pixel by pixel, so the two may be one buffer.
#[op(dialect = Img, format = "$input `by` $factor `into` $dest attr-dict `:` type(operands)")]
pub struct Scale {
    #[operand(read, elementwise, same_shape = dest)]
    input: Image,
    #[attr]
    factor: f64,
    #[operand(overwrite, elementwise)]
    dest: Image,
    #[result(in_place_of = dest)]
    scaled: Option<Tensor<AnyFloat>>,
}

/// Writes the mean of each pixel's neighbours into `dest`, which so cannot share `input`'s buffer.
#[op(dialect = Img, format = "$input `into` $dest attr-dict `:` type(operands)")]
pub struct Blur {
    #[operand(read, same_shape = dest)]
    input: Image,
    #[operand(overwrite)]
    dest: Image,
    #[result(in_place_of = dest)]
    blurred: Option<Tensor<AnyFloat>>,
}

/// Sets the outermost pixels to `value`, and keeps the others.
#[op(dialect = Img, format = "$image `with` $value attr-dict `:` type($image)")]
pub struct Frame {
    #[operand(write)]
    image: Image,
    #[attr]
    value: f64,
    #[result(in_place_of = image)]
    framed: Option<Tensor<AnyFloat>>,
}

/// The mean of all pixels.
#[op(dialect = Img, format = "$image attr-dict `:` type($image)")]
pub struct Mean {
    #[operand(read)]
    image: Image,
    #[result(element_of = image)]
    mean: AnyFloat,
}

fn main() -> std::process::ExitCode {
    ir_opt::main()
}
