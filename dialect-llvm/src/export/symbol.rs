//! Globals, and the heads of functions.

use std::fmt::{self, Display};

use ir_core::prelude::*;

use super::call::{convention, function_hints, parameter};
use super::text::{Identifier, Quoted, around, commas, explicit, when};
use super::types::Ty;
use super::{Exporter, constant, initializer};
use crate::syntax::{keyword, parameter_attrs};
use crate::{Function, Global, Linkage, Linked, Structors, UnnamedAddr, Visibility};

/// The attributes of a function that are strings to LLVM, under the same name with hyphens.
const STRINGS: &[&str] = &[
    "target_cpu",
    "tune_cpu",
    "reciprocal_estimates",
    "prefer_vector_width",
    "denormal_fp_math",
    "denormal_fp_math_f32",
    "fp_contract",
    "instrument_function_entry",
    "instrument_function_exit",
];

/// The flags of a function that are strings to LLVM.
const FLAGS: &[(&str, &str)] = &[
    ("arm_streaming", "aarch64_pstate_sm_enabled"),
    ("arm_locally_streaming", "aarch64_pstate_sm_body"),
    ("arm_streaming_compatible", "aarch64_pstate_sm_compatible"),
    ("arm_new_za", "aarch64_new_za"),
    ("arm_in_za", "aarch64_in_za"),
    ("arm_out_za", "aarch64_out_za"),
    ("arm_inout_za", "aarch64_inout_za"),
    ("arm_preserves_za", "aarch64_preserves_za"),
];

/// The names in `passthrough` that are keywords to LLVM. All others are strings.
const KEYWORDS: &str = "alwaysinline cold convergent hot inlinehint minsize mustprogress naked nobuiltin \
    nocallback noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse \
    noredzone noreturn nosync nounwind null_pointer_is_valid optnone optsize presplitcoroutine \
    returns_twice safestack sanitize_address sanitize_memory sanitize_thread shadowcallstack speculatable \
    ssp sspreq sspstrong strictfp uwtable willreturn";

/// The attributes that change what is linked or run, and that have no translation.
const UNSUPPORTED: &[&str] =
    &["comdat", "target_specific_attrs", "reqd_work_group_size", "intel_reqd_sub_group_size"];

impl Exporter<'_> {
    /// The symbol's name, and the words before its type: `internal dso_local `.
    fn linked(&self, op: Op, linkage: Linkage) -> Result<(Identifier, String)> {
        let ir = self.ir;
        if let Some(name) = UNSUPPORTED.iter().find(|&&name| op.attr(ir, name).is_some()) {
            bail!("has the attribute `{name}`, which cannot be written as LLVM IR");
        }
        let op = op.cast::<Linked>(ir).expect("functions and globals are linked");
        let is_local = matches!(linkage, Linkage::Internal | Linkage::Private);
        let visibility =
            Some(op.visibility(ir)).filter(|&it| it != Visibility::Default && !is_local);
        let linkage = Some(linkage).filter(|&it| it != Linkage::External);
        let words = format!(
            "{}{}{}",
            around("", linkage.map(keyword), " "),
            when(op.dso_local(ir), "dso_local "),
            around("", visibility.map(keyword), " "),
        );
        Ok((Identifier::new(op.sym_name(ir))?, words))
    }

    pub(super) fn global(&mut self, global: Global) -> Result {
        let (ir, linkage) = (self.ir, global.linkage(self.ir));
        let (name, words) = self.linked(*global, linkage)?;
        let is_declaration = global.is_declaration(ir);
        ensure!(
            is_declaration || linkage != Linkage::ExternWeak,
            "is `extern_weak`, so cannot have a value"
        );
        write!(
            self.out,
            "@{name} = {}{words}{}{}{}{}{} ",
            when(is_declaration && linkage == Linkage::External, "external "),
            when(global.thread_local(ir), "thread_local "),
            around("", unnamed_addr(global.unnamed_addr(ir)), " "),
            around("addrspace(", Some(global.addr_space(ir)).filter(|&it| it != 0), ") "),
            when(global.externally_initialized(ir), "externally_initialized "),
            if global.constant(ir) { "constant" } else { "global" },
        );

        let (ty, mut alignment) =
            (self.types.declare(global.global_type(ir))?, explicit(global.alignment(ir)));
        let may_be_raw = self.is_little_endian && linkage != Linkage::Appending;
        let raw =
            global.value(ir).filter(|_| may_be_raw).map(|value| constant::raw(value, ty.0, ir));
        if let Some((raw, size)) = raw.transpose()?.flatten() {
            // A pointer has no element type, so only the alignment tells these bytes from the array.
            alignment.get_or_insert(16);
            write!(self.out, "[{size} x i8] c\"");
            self.out.push_raw(raw);
            self.out.push("\"");
        } else {
            let value = match (global.value(ir), global.initializer(ir).entry(ir)) {
                (Some(value), _) => Some(constant::of_attr(value, ty.0, ir)?),
                (_, Some(block)) => Some(initializer::evaluate(block, ir, &mut self.types)?),
                _ if is_declaration => None,
                _ => Some(if linkage == Linkage::Common { constant::ZERO } else { "undef" }.into()),
            };
            write!(self.out, "{ty}{}", around(" ", value, ""));
        }
        let section = around(", section ", global.section(ir).map(Quoted), "");
        writeln!(self.out, "{section}{}", around(", align ", alignment, ""));
        Ok(())
    }

    /// Writes the one list `llvm.global_ctors` or `llvm.global_dtors` for all of `lists`.
    pub(super) fn structors(&mut self, kind: &str, lists: Vec<Structors>) -> Result {
        const ENTRY: &str = "{ i32, ptr, ptr }";
        let (ir, mut entries) = (self.ir, Vec::new());
        for list in lists {
            let functions = list.functions(ir).iter().map(Identifier);
            for ((function, priority), data) in
                functions.zip(list.priorities(ir).iter()).zip(list.data(ir).iter())
            {
                let data = constant::of_attr(data, crate::ptr(), ir)
                    .map_err(|error| list.blame(ir, error))?;
                entries.push(format!("{ENTRY} {{ i32 {priority}, ptr @{function}, ptr {data} }}"));
            }
        }
        if let count @ 1.. = entries.len() {
            writeln!(
                self.out,
                "@llvm.global_{kind} = appending global [{count} x {ENTRY}] [{}]",
                commas(&entries)
            );
        }
        Ok(())
    }

    pub(super) fn function(&mut self, function: Function) -> Result {
        let (ir, linkage) = (self.ir, function.linkage(self.ir));
        let (name, words) = self.linked(*function, linkage)?;
        let (ty, body) = (function.function_type(ir), function.body(ir));
        let is_defined = !body.is_empty(ir);
        let is_refused =
            linkage == Linkage::Appending || (is_defined && linkage == Linkage::ExternWeak);
        ensure!(!is_refused, "cannot be defined with the linkage `{}`", keyword(linkage));
        self.types.declare(*ty)?;
        self.name_values(body)?;

        let attrs = parameter(
            &mut self.types,
            ty.result(),
            parameter_attrs(*function, ir, "res_attrs", 0),
        )?;
        let verb = if is_defined { "define" } else { "declare" };
        let (cconv, result) = (convention(function.cconv(ir)), Ty(ty.result()));
        write!(
            self.out,
            "\n{verb}{}{cconv}{attrs} {result} @{name}(",
            around(" ", Some(words.trim_end()).filter(|it| !it.is_empty()), "")
        );
        for (index, &input) in ty.inputs().iter().enumerate() {
            let attrs = parameter(
                &mut self.types,
                input,
                parameter_attrs(*function, ir, "arg_attrs", index),
            )?;
            let name = body.arguments(ir).get(index).map(|&it| &self.names[it]);
            write!(
                self.out,
                "{}{}{attrs}{}",
                when(index > 0, ", "),
                Ty(input),
                around(" ", name, "")
            );
        }
        write!(
            self.out,
            "{}){}",
            ty.ellipsis(),
            around(" ", unnamed_addr(function.unnamed_addr(ir)), "")
        );
        self.function_attrs(function)?;
        if is_defined {
            self.body(function)?
        } else {
            self.out.push("\n")
        }
        Ok(())
    }

    fn function_attrs(&mut self, function: Function) -> Result {
        let (ir, out) = (self.ir, &mut self.out);
        write!(
            out,
            "{}{}",
            function_hints(function.hints(), ir),
            when(function.optimize_none(ir), " optnone")
        );
        ensure!(
            function.no_inline(ir) || !function.optimize_none(ir),
            "is `optimize_none`, so must be `no_inline`"
        );
        for &name in STRINGS {
            if let Some(value) = function.attr(ir, name).and_then(Attr::cast::<StringAttr>) {
                write!(out, " \"{}\"={}", name.replace('_', "-"), Quoted(value));
            }
        }
        for (_, key) in FLAGS.iter().filter(|it| function.attr(ir, it.0).is_some()) {
            write!(out, " \"{key}\"");
        }
        if let Some(features) = function.target_features(ir) {
            let names: Vec<&[u8]> = features.names().iter().map(StringAttr::as_bytes).collect();
            write!(out, " \"target-features\"={}", Quoted(names.join(&b',')));
        }
        write!(
            out,
            "{}",
            around(" \"frame-pointer\"=\"", function.frame_pointer(ir).map(keyword), "\"")
        );
        if let Some(range) = function.vscale_range(ir) {
            write!(out, " vscale_range({}, {})", range.min().value(), range.max().value());
        }
        for entry in function.passthrough(ir).into_iter().flat_map(ArrayAttr::iter) {
            write!(out, " {}", passthrough(entry)?);
        }
        write!(
            out,
            "{}{}{}",
            around(" section ", function.section(ir).map(Quoted), ""),
            around(" align ", explicit(function.alignment(ir)), ""),
            around(" gc ", function.garbage_collector(ir).map(Quoted), ""),
        );
        if let Some(name) = function.personality(ir).filter(|_| !function.body(ir).is_empty(ir)) {
            write!(
                out,
                " personality ptr {}",
                constant::of_attr(FlatSymbolRef::wrap(name), crate::ptr(), ir)?
            );
        }
        Ok(())
    }
}

fn unnamed_addr(kind: Option<UnnamedAddr>) -> Option<String> {
    kind.filter(|&it| it != UnnamedAddr::None).map(keyword)
}

fn passthrough(entry: Attr) -> Result<impl Display> {
    let pair = entry.cast::<Array<StringAttr>>().map(List::to_vec);
    let (key, value) = match (entry.cast::<StringAttr>(), pair.as_deref()) {
        (Some(key), _) => (key, None),
        (_, Some(&[key, value])) => (key, Some(value)),
        _ => bail!("`passthrough` takes strings and pairs of strings, found {entry}"),
    };
    let is_keyword = value.is_none() && KEYWORDS.split_whitespace().any(|it| it == key.as_str());
    let stack_alignment = value
        .and_then(|it| it.as_str().parse::<u32>().ok())
        .filter(|_| key.as_str() == "alignstack");
    Ok(fmt::from_fn(move |f| match stack_alignment {
        Some(bytes) => write!(f, "alignstack({bytes})"),
        None if is_keyword => f.write_str(key.as_str()),
        None => write!(f, "{}{}", Quoted(key), around("=", value.map(Quoted), "")),
    }))
}
