//! Links the standard dialects: a crate that nothing names is left out by the linker.

use dialect_affine as _;
use dialect_arith as _;
use dialect_bufferization as _;
use dialect_cf as _;
use dialect_func as _;
use dialect_index as _;
use dialect_irdl as _;
use dialect_linalg as _;
use dialect_math as _;
use dialect_memref as _;
use dialect_scf as _;
use dialect_tensor as _;
use dialect_ub as _;
use dialect_vector as _;
#[cfg(feature = "llvm")]
use ir_lower as _;
