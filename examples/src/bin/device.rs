//! Bufferization for a device: with its own allocator, a filter, and state that its ops keep.
//!
//! ```sh
//! cargo run --bin device -- examples/device.mlir --bufferize-for-device
//! ```

use ir_core::bufferize::{BufferRewriter, OpMatch, Options};
use ir_core::prelude::*;

/// A device with memory of its own.
#[dialect]
pub struct Dev;

/// Takes a buffer from the device's pool.
#[op(dialect = Dev, format = "attr-dict `:` type($buffer)")]
pub struct Take {
    #[result(alloc)]
    buffer: StaticShape<MemRef>,
}

/// Gives a buffer back to the pool.
#[op(dialect = Dev, format = "$buffer attr-dict `:` type($buffer)")]
pub struct Release {
    #[operand(free)]
    buffer: AnyMemRef,
}

/// Copies with the device's own engine.
#[op(dialect = Dev, format = "$from `to` $to attr-dict `:` type(operands)")]
pub struct Transfer {
    #[operand(read)]
    from: AnyMemRef,
    #[operand(overwrite)]
    to: AnyMemRef,
}

/// Runs a kernel that updates `data`.
#[op(dialect = Dev, format = "$kernel `on` $data attr-dict `:` type($data)")]
pub struct Launch {
    #[attr]
    kernel: StringAttr,
    #[operand(read, write)]
    data: Shaped,
    #[result(in_place_of = data)]
    updated: Option<Tensor>,
}

/// Shows a tensor on the host. A later stage lowers it, so it is filtered out here.
#[op(dialect = Dev, format = "$data attr-dict `:` type($data)")]
pub struct Show {
    #[operand(read)]
    data: Shaped,
}

/// The kernels that the program launches, each once.
#[derive(Default)]
struct Kernels(Vec<StringAttr>);

ir_core::bufferization_state!(Kernels::default());

/// All but the last step follows from the fields.
#[model]
impl Bufferizable for Launch {
    fn bufferize(&self, rw: &mut BufferRewriter<'_>) -> Result<Vec<Value>> {
        let kernel = self.kernel(rw);
        rw.defer(move |_, state| {
            let Kernels(kernels) = state.get_or_create();
            kernels.extend((!kernels.contains(&kernel)).then_some(kernel));
            Ok(())
        });
        rw.rebuild(self.op(), |ir, result| self.origin(ir, result))
    }
}

/// Bufferizes with the device's pool, and lists the kernels to load.
#[pass(creates(Dev))]
pub struct BufferizeForDevice;

impl Pass for BufferizeForDevice {
    fn run(&self, module: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let mut options = Options::linked();
        options.function_boundaries = true;
        options.filter.deny(OpMatch::op::<Show>());
        options.set_allocate(|rw, ty, sizes, _alignment| {
            ensure!(sizes.is_empty(), "the pool has only buffers of fixed sizes, and no {ty}");
            Ok(rw.value(Take::build(ty)))
        });
        options.set_deallocate(|rw, buffer| {
            rw.create(Release::build(buffer));
            Ok(())
        });
        options.set_copy(|rw, from, to| {
            rw.create(Transfer::build(from, to));
            Ok(())
        });
        let mut state = dialect_bufferization::one_shot_bufferize(module, ir, &options)?;
        let kernels: Vec<Attr> =
            state.get_or_create::<Kernels>().0.iter().map(|&it| it.into()).collect();
        module.set_attr(ir, "dev.kernels", ArrayAttr::new(&kernels));
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    ir_opt::main()
}
