//! The flags and keywords that ops carry, and the groups of fields that hold them.

use ir_core::prelude::*;

use crate::Llvm;

/// What a float op may assume, and how it may depart from IEEE 754.
#[attribute(dialect = Llvm, name = "fastmath", flags, separator = ", ")]
pub enum FastMathFlags {
    /// The op is exact.
    None = 0,
    /// No operand or result is a NaN.
    Nnan = 1,
    /// No operand or result is infinite.
    Ninf = 2,
    /// The sign of a zero does not matter.
    Nsz = 4,
    /// A division may become a product with the reciprocal.
    Arcp = 8,
    /// Operations may be fused.
    Contract = 16,
    /// Functions may be approximated.
    Afn = 32,
    /// Operations may be regrouped.
    Reassoc = 64,
    /// All of these.
    Fast = 127,
}

/// The fast-math flags of an op.
#[family]
pub struct FastMath {
    #[attr(name = "fastmathFlags", default = crate::FastMathFlags::NONE)]
    fastmath: crate::FastMathFlags,
}

/// The overflows that make an integer op give poison instead of wrapping.
#[attribute(integer = I32, flags, separator = ", ")]
pub enum OverflowFlags {
    /// The op wraps.
    None = 0,
    /// Signed overflow.
    Nsw = 1,
    /// Unsigned overflow.
    Nuw = 2,
}

/// Overflow flags as an attribute of their own: `#llvm.overflow<nsw>`. No op's flags are stored so.
#[attribute(dialect = Llvm)]
pub struct OverflowAttr {
    flags: OverflowFlags,
}

/// The overflow flags of an op.
#[family(format = "(`overflow` `<` $overflow_flags^ `>`)?")]
pub struct Overflow {
    #[attr(name = "overflowFlags", native, default = crate::OverflowFlags::NONE)]
    overflow_flags: crate::OverflowFlags,
}

/// What alias analysis and the vectorizer are told about an access. None of it changes what the
/// access does.
#[family]
pub struct AliasHints {
    #[attr]
    access_groups: Option<ArrayAttr>,
    #[attr]
    alias_scopes: Option<ArrayAttr>,
    #[attr]
    noalias_scopes: Option<ArrayAttr>,
    #[attr]
    tbaa: Option<ArrayAttr>,
}

/// The attributes, such as `llvm.noalias`, of each argument and of the result.
#[family]
pub struct ParameterAttrs {
    #[attr]
    arg_attrs: Option<Array<DictionaryAttr>>,
    #[attr]
    res_attrs: Option<Array<DictionaryAttr>>,
}

/// How the linker treats a function or a global.
#[attribute(dialect = Llvm)]
pub enum Linkage {
    /// Other modules can name it.
    External = 0,
    /// It is a copy, for the optimizer, of a definition in another module.
    AvailableExternally = 1,
    /// It is merged with others of its name, and dropped if it is not used.
    Linkonce = 2,
    /// As `linkonce`, and all definitions are the same.
    LinkonceOdr = 3,
    /// It is merged with others of its name, and kept.
    Weak = 4,
    /// As `weak`, and all definitions are the same.
    WeakOdr = 5,
    /// The arrays of this name are joined.
    Appending = 6,
    /// It is local to the module.
    Internal = 7,
    /// It is local to the module, and has no entry in the symbol table.
    Private = 8,
    /// Its address is null unless another module defines it.
    ExternWeak = 9,
    /// It starts as zeros, and is merged with others of its name.
    Common = 10,
}

/// Who can name a symbol from outside its shared library.
#[attribute(integer = I64)]
pub enum Visibility {
    /// Anyone, and another library may override it.
    Default = 0,
    /// No one.
    Hidden = 1,
    /// Anyone, but it cannot be overridden.
    Protected = 2,
}

/// Where it does not matter that a symbol has an address of its own.
#[attribute(integer = I64)]
pub enum UnnamedAddr {
    /// Nowhere.
    None = 0,
    /// In this module.
    #[case(name = "local_unnamed_addr")]
    Local = 1,
    /// Anywhere.
    #[case(name = "unnamed_addr")]
    Global = 2,
}

/// A calling convention, by its name and number in LLVM.
#[attribute(dialect = Llvm, name = "cconv")]
#[allow(missing_docs)]
pub enum CConv {
    #[case(name = "ccc")]
    C = 0,
    #[case(name = "fastcc")]
    Fast = 8,
    #[case(name = "coldcc")]
    Cold = 9,
    #[case(name = "cc_10")]
    Ghc = 10,
    #[case(name = "cc_11")]
    Hipe = 11,
    #[case(name = "anyregcc")]
    Anyreg = 13,
    #[case(name = "preserve_mostcc")]
    PreserveMost = 14,
    #[case(name = "preserve_allcc")]
    PreserveAll = 15,
    #[case(name = "swiftcc")]
    Swift = 16,
    #[case(name = "cxx_fast_tlscc")]
    CxxFastTls = 17,
    #[case(name = "tailcc")]
    Tail = 18,
    #[case(name = "cfguard_checkcc")]
    CfguardCheck = 19,
    #[case(name = "swifttailcc")]
    Swifttail = 20,
    #[case(name = "x86_stdcallcc")]
    X86Stdcall = 64,
    #[case(name = "x86_fastcallcc")]
    X86Fastcall = 65,
    #[case(name = "arm_apcscc")]
    ArmApcs = 66,
    #[case(name = "arm_aapcscc")]
    ArmAapcs = 67,
    #[case(name = "arm_aapcs_vfpcc")]
    ArmAapcsVfp = 68,
    #[case(name = "msp430_intrcc")]
    Msp430Intr = 69,
    #[case(name = "x86_thiscallcc")]
    X86Thiscall = 70,
    #[case(name = "ptx_kernelcc")]
    PtxKernel = 71,
    #[case(name = "ptx_devicecc")]
    PtxDevice = 72,
    #[case(name = "spir_funccc")]
    SpirFunc = 75,
    #[case(name = "spir_kernelcc")]
    SpirKernel = 76,
    #[case(name = "intel_ocl_bicc")]
    IntelOclBi = 77,
    #[case(name = "x86_64_sysvcc")]
    X8664Sysv = 78,
    #[case(name = "win64cc")]
    Win64 = 79,
    #[case(name = "x86_vectorcallcc")]
    X86Vectorcall = 80,
    #[case(name = "hhvmcc")]
    Hhvm = 81,
    #[case(name = "hhvm_ccc")]
    HhvmC = 82,
    #[case(name = "x86_intrcc")]
    X86Intr = 83,
    #[case(name = "avr_intrcc")]
    AvrIntr = 84,
    #[case(name = "avr_builtincc")]
    AvrBuiltin = 86,
    #[case(name = "amdgpu_vscc")]
    AmdgpuVs = 87,
    #[case(name = "amdgpu_gscc")]
    AmdgpuGs = 88,
    #[case(name = "amdgpu_cscc")]
    AmdgpuCs = 90,
    #[case(name = "amdgpu_kernelcc")]
    AmdgpuKernel = 91,
    #[case(name = "x86_regcallcc")]
    X86Regcall = 92,
    #[case(name = "amdgpu_hscc")]
    AmdgpuHs = 93,
    #[case(name = "msp430_builtincc")]
    Msp430Builtin = 94,
    #[case(name = "amdgpu_lscc")]
    AmdgpuLs = 95,
    #[case(name = "amdgpu_escc")]
    AmdgpuEs = 96,
    #[case(name = "aarch64_vectorcallcc")]
    Aarch64Vectorcall = 97,
    #[case(name = "aarch64_sve_vectorcallcc")]
    Aarch64SveVectorcall = 98,
    #[case(name = "wasm_emscripten_invokecc")]
    WasmEmscriptenInvoke = 99,
    #[case(name = "amdgpu_gfxcc")]
    AmdgpuGfx = 100,
    #[case(name = "m68k_intrcc")]
    M68kIntr = 101,
}

/// Whether a call may reuse the caller's stack frame.
#[attribute(dialect = Llvm, name = "tailcallkind")]
pub enum TailCallKind {
    /// LLVM decides.
    None = 0,
    /// It may, since the callee does not use the caller's stack.
    Tail = 1,
    /// It must.
    #[case(name = "musttail")]
    MustTail = 2,
    /// It must not.
    #[case(name = "notail")]
    NoTail = 3,
}

/// How an atomic access is ordered with those of other threads.
#[attribute(integer = I64)]
pub enum AtomicOrdering {
    /// The access is not atomic.
    NotAtomic = 0,
    /// It is never torn.
    Unordered = 1,
    /// All threads see the accesses to its address in one order.
    Monotonic = 2,
    /// Also, no later access moves before it.
    Acquire = 4,
    /// Also, no earlier access moves after it.
    Release = 5,
    /// Both of those.
    AcqRel = 6,
    /// Also, all threads see all such accesses in one order.
    SeqCst = 7,
}
