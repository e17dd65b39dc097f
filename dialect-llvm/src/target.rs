//! The attributes of a function that only some targets or tools look at.

use ir_core::prelude::*;

use crate::Llvm;

/// The bounds of `vscale` in a function.
#[attribute(dialect = Llvm, name = "vscale_range", format = "`<` struct(params) `>`")]
pub struct VScaleRange {
    #[param(name = "minRange")]
    min: IntegerAttr,
    #[param(name = "maxRange")]
    max: IntegerAttr,
}

impl VScaleRange {
    /// The range from `min` to `max`.
    pub fn of(min: i32, max: i32) -> Self {
        let [min, max] = [min, max].map(|it| IntegerAttr::new(Type::i32(), it.into()));
        Self::new(min, max)
    }
}

/// Which functions keep a pointer to their stack frame.
#[attribute(dialect = Llvm, name = "framePointerKind")]
pub enum FramePointerKind {
    /// None has to.
    None,
    /// Those that call others.
    #[case(name = "non-leaf")]
    NonLeaf,
    /// All.
    All,
    /// None has to, but the register serves nothing else.
    Reserved,
    /// Those that call others, and in the rest the register is free.
    #[case(name = "non-leaf-no-reserve")]
    NonLeafNoReserve,
}

/// The features of a processor that a function may or may not use: `#llvm.target_features<["+avx"]>`.
#[attribute(dialect = Llvm, format = "`<` `[` $names `]` `>`")]
pub struct TargetFeatures {
    names: Array<StringAttr>,
}

/// The attributes of a function that only some targets or tools look at.
#[family]
pub struct TargetHints {
    #[attr(name = "garbageCollector")]
    garbage_collector: Option<StringAttr>,
    #[attr]
    vscale_range: Option<crate::VScaleRange>,
    #[attr]
    optimize_none: Unit,
    #[attr]
    arm_streaming: Unit,
    #[attr]
    arm_locally_streaming: Unit,
    #[attr]
    arm_streaming_compatible: Unit,
    #[attr]
    arm_new_za: Unit,
    #[attr]
    arm_in_za: Unit,
    #[attr]
    arm_out_za: Unit,
    #[attr]
    arm_inout_za: Unit,
    #[attr]
    arm_preserves_za: Unit,
    #[attr]
    target_cpu: Option<StringAttr>,
    #[attr]
    tune_cpu: Option<StringAttr>,
    #[attr]
    reciprocal_estimates: Option<StringAttr>,
    #[attr]
    prefer_vector_width: Option<StringAttr>,
    #[attr]
    denormal_fp_math: Option<StringAttr>,
    #[attr]
    denormal_fp_math_f32: Option<StringAttr>,
    #[attr]
    fp_contract: Option<StringAttr>,
    #[attr]
    instrument_function_entry: Option<StringAttr>,
    #[attr]
    instrument_function_exit: Option<StringAttr>,
    #[attr]
    no_infs_fp_math: Option<bool>,
    #[attr]
    no_nans_fp_math: Option<bool>,
    #[attr]
    no_signed_zeros_fp_math: Option<bool>,
    #[attr]
    frame_pointer: Option<crate::FramePointerKind>,
    #[attr]
    target_features: Option<crate::TargetFeatures>,
    #[attr]
    uwtable_kind: Option<Attr>,
    #[attr]
    vec_type_hint: Option<Attr>,
    #[attr]
    work_group_size_hint: Option<Vec<i32>>,
    #[attr]
    reqd_work_group_size: Option<Vec<i32>>,
    #[attr]
    intel_reqd_sub_group_size: Option<i32>,
    #[attr]
    function_entry_count: Option<i64>,
}
