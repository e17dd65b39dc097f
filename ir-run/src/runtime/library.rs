//! The functions that are built in: MLIR's runner libraries, and what compiled code itself calls.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cranelift_codegen::ir::types::{F32, F64, I16, I32, I64, I128, Type};
use ir_core::{Error, FloatFormat, Result, bail, ensure};

use super::memref::{Element, Strided};
use super::{Call, Host, Word};
use crate::translate::Abi;

/// What `--lower-to-llvm=checked` calls when a check has failed, with a message and its place.
pub(crate) const CHECK_FAILED: &str = "ir_check_failed";
/// Takes an address, a size and a slot of the cache, and fails unless the access is valid.
pub(crate) const GUARD: &str = "ir_run.guard";
/// Takes the site that a failed call is leaving.
pub(crate) const LEAVE: &str = "ir_run.leave";
/// Takes a [`Fault`], and fails.
pub(crate) const FAULT: &str = "ir_run.fault";

/// What checked code finds by itself.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    DivisionByZero,
    DivisionOverflow,
    Unreachable,
    StackOverflow,
    WrongCallee,
    Misaligned,
}

const FAULTS: [&str; 6] = [
    "this divides by zero",
    "this division overflows",
    "the program has reached an op that must not be reached",
    "calls are nested so deeply that the stack is full",
    "this calls an address that is no function of that type",
    "the address of this atomic access is not aligned",
];

/// A built-in function and its signature.
pub(crate) type Builtin = (Abi, Host);

fn builtin(
    parameters: &[Type],
    results: &[Type],
    body: impl Fn(&Call<'_>, &mut [Word]) -> Result + Send + Sync + 'static,
) -> Builtin {
    (Abi { parameters: parameters.into(), results: results.into() }, Arc::new(body))
}

/// One that has a result.
fn function(
    parameters: &[Type],
    result: Type,
    body: impl Fn(&Call<'_>, &[Word]) -> Result<Word> + Send + Sync + 'static,
) -> Builtin {
    builtin(parameters, &[result], move |call, words| body(call, words).map(|it| words[0] = it))
}

/// The C function that one of MLIR's allocation functions stands for, or else `name`.
pub(crate) fn c_name(name: &str) -> &str {
    match name {
        "_mlir_memref_to_llvm_alloc" | "mlirAlloc" => "malloc",
        "_mlir_memref_to_llvm_aligned_alloc" | "mlirAlignedAlloc" => "aligned_alloc",
        "_mlir_memref_to_llvm_free" | "mlirFree" | "mlirAlignedFree" => "free",
        _ => name,
    }
}

/// The function `name`, if it is built in.
pub(crate) fn find(name: &str, is_checked: bool) -> Option<Builtin> {
    let heap = if is_checked { checked_heap(name) } else { None };
    heap.or_else(|| failing(name))
        .or_else(|| printing(name))
        .or_else(|| printing_memrefs(name))
        .or_else(|| arithmetic(name))
        .or_else(|| others(name))
}

fn checked_heap(name: &str) -> Option<Builtin> {
    let allocate = |call: &Call<'_>, size: Word, alignment: Word| {
        let size = size.try_into().unwrap_or(usize::MAX);
        Ok(call.allocate(size, alignment.max(16) as usize)? as Word)
    };
    Some(match name {
        "malloc" => function(&[I64], I64, move |call, it| allocate(call, it[0], 0)),
        "calloc" => function(&[I64; 2], I64, move |call, it| allocate(call, it[0] * it[1], 0)),
        "aligned_alloc" => function(&[I64; 2], I64, move |call, it| allocate(call, it[1], it[0])),
        "free" => builtin(&[I64], &[], |call, it| call.free(it[0] as usize)),
        _ => return None,
    })
}

fn failing(name: &str) -> Option<Builtin> {
    Some(match name {
        CHECK_FAILED => builtin(&[I64; 2], &[], |call, it| {
            Err(Error::new(String::from_utf8_lossy(&call.c_string(it[0] as usize)?)))
        }),
        "abort" => builtin(&[], &[], |_, _| bail!("the program has aborted")),
        FAULT => builtin(&[I64], &[], |_, it| bail!("{}", FAULTS[it[0] as usize])),
        GUARD => builtin(&[I64; 3], &[], |call, it| call.guard(it[0] as _, it[1] as _, it[2] as _)),
        LEAVE => builtin(&[I64], &[], |call, it| {
            call.leave(it[0] as usize);
            Ok(())
        }),
        _ => return None,
    })
}

fn printing(name: &str) -> Option<Builtin> {
    let text = |text: &'static str| builtin(&[], &[], move |call, _| call.print(text));
    let number = |ty, element: Element| {
        builtin(&[ty], &[], move |call, it| {
            let mut text = Vec::new();
            element.print_word(it[0], &mut text);
            call.write(&text)
        })
    };
    let line = |call: &Call<'_>, text: Word| {
        call.write(&call.c_string(text as usize)?).and_then(|()| call.print('\n'))
    };
    Some(match name {
        "printOpen" => text("( "),
        "printClose" => text(" )"),
        "printComma" => text(", "),
        "printNewline" => text("\n"),
        "printI64" => number(I64, Element::Signed(64)),
        "printU64" => number(I64, Element::Unsigned(64)),
        "printF16" => number(I16, Element::Float(FloatFormat::F16)),
        "printBF16" => number(I16, Element::Float(FloatFormat::BF16)),
        "printF32" => number(F32, Element::Float(FloatFormat::F32)),
        "printF64" => number(F64, Element::Float(FloatFormat::F64)),
        "printString" => builtin(&[I64], &[], |call, it| call.write(&call.c_string(it[0] as _)?)),
        "puts" => function(&[I64], I32, move |call, it| line(call, it[0]).map(|()| 0)),
        "putchar" => function(&[I32], I32, |call, it| call.write(&[it[0] as u8]).map(|()| it[0])),
        "printFlops" => builtin(&[F64], &[], |_, it| {
            Ok(writeln!(std::io::stderr(), "{:.6} GFLOPS", f64::from_bits(it[0] as u64) / 1e9)?)
        }),
        _ => return None,
    })
}

/// `printMemrefF32` takes an unranked descriptor's two fields, and its C interface the address of
/// those. That of `printMemref2dF32` takes the address of a ranked one.
fn printing_memrefs(name: &str) -> Option<Builtin> {
    let inner = name.strip_prefix("_mlir_ciface_");
    let (suffix, is_by_address) =
        (inner.unwrap_or(name).strip_prefix("printMemref")?, inner.is_some());
    let (suffix, has_elements) =
        suffix.strip_prefix("Shape").map_or((suffix, true), |it| (it, false));
    let ranked = suffix.split_once('d').and_then(|(rank, rest)| Some((rank.parse().ok()?, rest)));
    let (rank, suffix) = ranked.map_or((None, suffix), |(rank, rest)| (Some(rank), rest));
    let element = Element::from_suffix(suffix)?;
    if rank.is_some() && !is_by_address {
        return None;
    }
    Some(builtin(if is_by_address { &[I64] } else { &[I64; 2] }, &[], move |call, it| {
        let memref = match rank {
            Some(rank) => Strided::read(call, rank, it[0] as usize)?,
            None if is_by_address => Strided::read_unranked(call, it[0] as usize)?,
            None => Strided::read(call, it[0] as usize, it[1] as usize)?,
        };
        call.print(if rank.is_none() { "Unranked " } else { "" })?;
        call.print(memref.header())?;
        if !has_elements {
            return call.print('\n');
        }
        call.print(" data = \n")?;
        call.write(&memref.elements(call, element)?)?;
        call.print('\n')?;
        call.flush()
    }))
}

/// The routines of a C compiler's support library, which a system linker finds by itself.
fn arithmetic(name: &str) -> Option<Builtin> {
    let division = |divide: fn(Word, Word) -> Word| {
        function(&[I128; 2], I128, move |_, it| {
            ensure!(it[1] != 0, "{}", FAULTS[Fault::DivisionByZero as usize]);
            Ok(divide(it[0], it[1]))
        })
    };
    Some(match name {
        "__udivti3" => division(|x, y| x / y),
        "__umodti3" => division(|x, y| x % y),
        "__divti3" => division(|x, y| (x as i128).wrapping_div(y as i128) as Word),
        "__modti3" => division(|x, y| (x as i128).wrapping_rem(y as i128) as Word),
        "__powisf2" => function(&[F32, I32], F32, |_, it| {
            Ok(f32::from_bits(it[0] as u32).powi(it[1] as i32).to_bits().into())
        }),
        "__powidf2" => function(&[F64, I32], F64, |_, it| {
            Ok(f64::from_bits(it[0] as u64).powi(it[1] as i32).to_bits().into())
        }),
        _ => return None,
    })
}

fn others(name: &str) -> Option<Builtin> {
    let now = || -> Duration { SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() };
    Some(match name {
        "rtclock" => function(&[], F64, move |_, _| Ok(now().as_secs_f64().to_bits().into())),
        "_mlir_ciface_nanoTime" | "nanoTime" => {
            function(&[], I64, move |_, _| Ok(now().as_nanos()))
        }
        "memrefCopy" => builtin(&[I64; 3], &[], |call, it| {
            let (source, target) = (it[1] as usize, it[2] as usize);
            let target = Strided::read_unranked(call, target)?;
            Strided::read_unranked(call, source)?.copy_to(&target, call, it[0] as usize)
        }),
        _ => return None,
    })
}

/// The signature of a function of C's maths library that touches no memory, so checked code may call it.
pub(crate) fn maths_signature(name: &str) -> Option<Abi> {
    let arity = |name| match name {
        "acos" | "acosh" | "asin" | "asinh" | "atan" | "atanh" | "cbrt" | "ceil" | "cos"
        | "cosh" | "erf" | "erfc" | "exp" | "exp10" | "exp2" | "expm1" | "fabs" | "floor"
        | "log" | "log10" | "log1p" | "log2" | "nearbyint" | "rint" | "round" | "roundeven"
        | "sin" | "sinh" | "sqrt" | "tan" | "tanh" | "tgamma" | "trunc" => Some(1),
        "atan2" | "copysign" | "fmax" | "fmin" | "fmod" | "hypot" | "pow" | "remainder" => Some(2),
        "fma" => Some(3),
        _ => None,
    };
    let double = arity(name).map(|arity| (F64, arity));
    let (ty, arity) = double.or_else(|| Some((F32, arity(name.strip_suffix('f')?)?)))?;
    Some(Abi { parameters: vec![ty; arity], results: vec![ty] })
}
