//! `--one-shot-bufferize`, with the options that MLIR's has.

use ir_core::bufferize::{Layout, MemorySpace, OpMatch, Options};
use ir_core::prelude::*;

use crate::Bufferization;

/// Turns tensors into buffers, and copies only where a write cannot be in place.
#[pass(
    on = Module,
    title = "OneShotBufferizePass",
    creates(Bufferization),
    unsupported = "analysis-fuzzer-seed=0 dump-alias-sets=false print-conflicts=false test-analysis-only=false"
)]
#[non_exhaustive]
pub struct OneShotBufferize {
    /// Does nothing: loops may always yield new buffers.
    pub allow_return_allocs_from_loops: bool,
    /// Leaves ops with no model on tensors.
    pub allow_unknown_ops: bool,
    /// Does nothing: there is one analysis.
    #[option(default = "bottom-up".into())]
    pub analysis_heuristic: String,
    /// The alignment of new buffers in bytes, or 0 for none.
    #[option(default = 64)]
    pub buffer_alignment: u64,
    /// Also bufferizes signatures, calls and returns.
    pub bufferize_function_boundaries: bool,
    /// Keeps the iterations of parallel loops from writing to one buffer.
    #[option(default = true)]
    pub check_parallel_regions: bool,
    /// Replays each plan with an independent checker, as a debug build always does.
    pub check_plans: bool,
    /// Skips the analysis, and makes every write go to a copy.
    pub copy_before_write: bool,
    /// Bufferizes only the ops of these dialects.
    pub dialect_filter: Vec<String>,
    /// The layout of the arguments and results of functions.
    #[option(default = Layout::Inferred)]
    pub function_boundary_type_conversion: Layout,
    /// Makes it an error if nothing says which memory space a buffer is in.
    pub must_infer_memory_space: bool,
    /// The functions in which every write goes to a copy.
    pub no_analysis_func_filter: Vec<String>,
    /// The layout of the buffers of tensors that stay.
    #[option(default = Layout::Dynamic)]
    pub unknown_type_conversion: Layout,
    /// Takes the encoding of a tensor for its memory space.
    pub use_encoding_for_memory_space: bool,
}

impl OneShotBufferize {
    /// The [linked options](Options::linked), changed as this pass says.
    pub fn options(&self) -> Result<Options> {
        let (mut options, alignment) = (Options::linked(), self.buffer_alignment);
        let heuristics = ["bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer"];
        let heuristic = self.analysis_heuristic.as_str();
        ensure!(
            heuristics.contains(&heuristic),
            "there is no `analysis-heuristic` called `{heuristic}`"
        );
        ensure!(
            alignment == 0 || alignment.is_power_of_two() && i64::try_from(alignment).is_ok(),
            "`buffer-alignment` must be 0 or a power of two, found {alignment}"
        );
        ensure!(
            self.unknown_type_conversion != Layout::Inferred,
            "`unknown-type-conversion` cannot be `infer-layout-map`: there is nothing to infer it from"
        );
        options.memory_space =
            match (self.must_infer_memory_space, self.use_encoding_for_memory_space) {
                (true, true) => bail!(
                    "give only one of `must-infer-memory-space` and `use-encoding-for-memory-space`"
                ),
                (true, false) => MemorySpace::MustInfer,
                (false, true) => MemorySpace::Encoding,
                (false, false) => options.memory_space,
            };
        options.alignment = Some(alignment).filter(|&alignment| alignment > 0);
        options.allow_unknown_ops = self.allow_unknown_ops;
        options.function_boundaries = self.bufferize_function_boundaries;
        options.check_parallel_regions = self.check_parallel_regions;
        options.check_plans |= self.check_plans;
        options.copy_before_write = self.copy_before_write;
        options.boundary_layout = self.function_boundary_type_conversion;
        options.unknown_layout = self.unknown_type_conversion;
        options.unanalyzed_functions.clone_from(&self.no_analysis_func_filter);
        self.dialect_filter
            .iter()
            .for_each(|name| _ = options.filter.allow(OpMatch::namespace(name)));
        Ok(options)
    }
}

impl Pass for OneShotBufferize {
    fn initialize(&mut self, context: &Context) -> Result {
        Options::linked().load_dialects(context)
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        super::one_shot_bufferize(op, ir, &self.options()?).map(drop)
    }
}
