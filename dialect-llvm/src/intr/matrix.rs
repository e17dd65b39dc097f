//! Matrices, each a vector that holds one column after another.

use ir_core::prelude::*;

use super::Intrinsic;
use crate::{PointerType, VectorOf};

/// The product of two matrices.
#[op(
    family = Intrinsic,
    name = "intr.matrix.multiply",
    format = "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($result)",
    traits(Pure),
    verify = |op, ir| {
        let (rows, inner, columns) = (op.lhs_rows(ir), op.lhs_columns(ir), op.rhs_columns(ir));
        check_matrix(op.lhs_type(ir), rows, inner)?;
        check_matrix(op.rhs_type(ir), inner, columns)?;
        check_matrix(op.result_type(ir), rows, columns)
    },
)]
pub struct MatrixMultiply {
    #[operand]
    lhs: VectorOf,
    #[operand(same_element = lhs)]
    rhs: VectorOf,
    #[attr]
    lhs_rows: Positive<i32>,
    #[attr]
    lhs_columns: Positive<i32>,
    #[attr]
    rhs_columns: Positive<i32>,
    #[result(same_element = lhs)]
    result: VectorOf,
}

/// The transpose of a matrix.
#[op(
    family = Intrinsic,
    name = "intr.matrix.transpose",
    format = "$matrix attr-dict `:` type($matrix) `into` type($result)",
    traits(Pure),
    verify = |op, ir| check_matrix(op.matrix_type(ir), op.rows(ir), op.columns(ir)),
)]
pub struct MatrixTranspose {
    #[operand]
    matrix: VectorOf,
    #[attr]
    rows: Positive<i32>,
    #[attr]
    columns: Positive<i32>,
    #[result(same_type = matrix)]
    result: VectorOf,
}

/// An access to a matrix in memory, whose columns start `stride` elements apart.
#[family(family = Intrinsic)]
pub struct ColumnMajor {
    #[attr(name = "isVolatile")]
    is_volatile: bool,
    #[attr]
    rows: Positive<i32>,
    #[attr]
    columns: Positive<i32>,
}

/// Reads a matrix.
#[op(
    family = ColumnMajor,
    name = "intr.matrix.column.major.load",
    format = "$address `,` `<` `stride` `=` $stride `>` attr-dict \
              `:` type($result) `from` qualified(type($address)) `stride` type($stride)",
    verify = |op, ir| check_matrix(op.result_type(ir), op.rows(ir), op.columns(ir)),
)]
pub struct MatrixLoad {
    #[operand]
    address: PointerType,
    #[operand]
    stride: SignlessInteger,
    #[result]
    result: VectorOf,
}

/// Writes a matrix.
#[op(
    family = ColumnMajor,
    name = "intr.matrix.column.major.store",
    format = "$matrix `,` $address `,` `<` `stride` `=` $stride `>` attr-dict \
              `:` type($matrix) `to` qualified(type($address)) `stride` type($stride)",
    verify = |op, ir| check_matrix(op.matrix_type(ir), op.rows(ir), op.columns(ir)),
)]
pub struct MatrixStore {
    #[operand]
    matrix: VectorOf,
    #[operand]
    address: PointerType,
    #[operand]
    stride: SignlessInteger,
}

fn check_matrix(ty: VectorType, rows: i32, columns: i32) -> Result {
    let fits = ty.shape() == [i64::from(rows) * i64::from(columns)];
    ensure!(fits, "needs {rows} by {columns} elements, found {ty}");
    Ok(())
}
